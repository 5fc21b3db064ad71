import { bestCell, linesThrough, openCells } from "./lines.js";

const DROP_SECONDS = 0.3;
const THINK_SECONDS = 0.7;

function board(rt) {
  const { cols, rows } = rt.config;
  return rt.grid(cols, rows, Math.floor(Math.min(572 / Math.max(cols, rows), 170)), { x: 300, y: 410 });
}

const isHuman = (rt, side) => side === 1 || !rt.level.rival;
const canPlay = (rt) => !rt.state.over && isHuman(rt, rt.state.side);

export function start(rt) {
  Object.assign(rt.state, { cells: board(rt).cells.map(() => 0), line: [], last: -1, over: false });
  if (rt.level.rival) rt.state.side = 1;
}

function place(rt, index) {
  const { state } = rt;
  const { side, cells } = state;
  cells[index] = side;
  const line = linesThrough(rt.config)[index].find((each) => each.every((at) => cells[at] === side)) ?? [];
  const over = line.length > 0 || !cells.includes(0);
  Object.assign(state, { line, over, last: index, placedAt: rt.time, side: 3 - side });
  rt.tone(side === 1 ? 392 : 294, 0.1);
  if (isHuman(rt, side)) state.score += line.length ? 100 * (rt.level.index + 1) + 5 * state.lives : 1;
  for (const at of line) rt.burst(board(rt).cells[at].x, board(rt).cells[at].y, isHuman(rt, side) ? "cheer" : "groan");
  if (line.length) rt.shake(0.3);
  if (over) rt.after(1.8, "result", line.length ? side : 0);
  else if (!isHuman(rt, state.side)) rt.after(THINK_SECONDS, "reply");
}

export function onTap(rt, at) {
  const cell = board(rt).at(at);
  if (!cell || !canPlay(rt)) return;
  const aimed = (index) => (rt.config.gravity ? index % rt.config.cols === cell.col : index === cell.index);
  const index = openCells(rt.config, rt.state.cells).find(aimed);
  if (index === undefined) rt.sound("wrong");
  else place(rt, index);
}

export function onTimer(rt, name, winner) {
  if (name === "reply") return place(rt, bestCell(rt, rt.level.depth, rt.random() < rt.level.slips * rt.config.slips));
  if (winner && isHuman(rt, winner)) return rt.win("", winner);
  if (winner) rt.state.lives -= 1;
  if (rt.state.lives > 0) start(rt);
}

function banner(rt) {
  const { over, line, side } = rt.state;
  if (over && !line.length) return "A draw. Again!";
  if (!rt.level.rival) return over ? "A winning line!" : side === 1 ? "Player 1 to move" : "Player 2 to move";
  if (over) return side === 2 ? "You win!" : "Your rival wins.";
  return side === 1 ? "Your move" : "Thinking…";
}

/** The light or dark base tells the sides apart, whatever their pictures are. */
function drawPiece(g, side, x, y, size) {
  g.circle(x, y, size / 2, side === 1 ? "#ffffff" : "#1b2038", { stroke: "#8088a866", lineWidth: 2 });
  g.sprite(`piece${side}`, x, y, size * 0.84);
}

export function draw(rt, g) {
  const { cells, line, last, placedAt, side, over } = rt.state;
  const [grid, { surface, ink, accents }] = [board(rt), rt.colors];
  g.rect(300, 58, 572, 84, surface, { radius: 42 });
  drawPiece(g, 1, 66, 58, 58);
  if (rt.level.rival) g.sprite(rt.level.rival, 534, 58, 56);
  else drawPiece(g, 2, 534, 58, 58);
  if (!over) g.circle(side === 1 ? 66 : 534, 58, 36, null, { stroke: accents[2], lineWidth: 5 });
  g.text(banner(rt), 300, 58, { size: 32, color: ink });
  g.board(grid);
  for (const { x, y, row, index } of grid.cells) {
    if (rt.config.gravity) g.circle(x, y, grid.size * 0.4, "#00000026");
    if (!cells[index]) continue;
    const early = index === last ? 1 - Math.min(1, (rt.time - placedAt) / DROP_SECONDS) ** 2 : 0;
    const lift = rt.config.gravity ? early * row * grid.size : 0;
    if (line.includes(index) || index === last) {
      const fill = line.includes(index) ? accents[2] : null;
      g.rect(x, y, grid.size - 4, grid.size - 4, fill, { radius: grid.size / 7, stroke: accents[2] });
    }
    drawPiece(g, cells[index], x, y - lift, grid.size * (0.86 + early * 0.15));
  }
}

export function moves(rt) {
  const { cells } = board(rt);
  return canPlay(rt) ? openCells(rt.config, rt.state.cells).map((index) => ({ tap: cells[index] })) : [];
}

export function autoplay(rt, seat) {
  if (!canPlay(rt)) return null;
  return rt.state.side === seat ? { tap: board(rt).cells[bestCell(rt, 4)] } : moves(rt)[0];
}
