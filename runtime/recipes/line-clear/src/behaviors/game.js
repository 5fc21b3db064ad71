// From easy to hard. More of the list comes into play as lines are cleared.
const SHAPES =
  "## ### ##/#. ##/## # #### ###/.#. ###/#.. ###/..# ###/### ##./.## .##/##. ##### ###/#../#.. ###/###/### ###/.#./.#. #.#/###".split(
    " ",
  );
const [FIRST_SHAPES, POINTS] = [8, 10];
// A dragged shape floats above the finger, which would otherwise hide it.
const LIFT = 70;

const board = (rt) => rt.grid(rt.config.size, rt.config.size, 520 / rt.config.size, { x: 300, y: 280 });
const tray = (rt) => rt.grid(3, 1, 178, { x: 300, y: 648 });
const turned = ({ cells, w, h, color }) => ({
  cells: cells.map(({ x, y }) => ({ x: h - 1 - y, y: x })),
  w: h,
  h: w,
  color,
});

function newShape(rt) {
  const known = SHAPES.slice(0, FIRST_SHAPES + Math.floor(rt.state.lines / rt.config.linesPerShape));
  const lines = rt.pick(known).split("/");
  const cells = lines.flatMap((line, y) => [...line].flatMap((mark, x) => (mark === "#" ? { x, y } : [])));
  let shape = { cells, w: lines[0].length, h: lines.length, color: rt.int(1, 6) };
  for (let turns = rt.int(0, 3); turns > 0; turns--) shape = turned(shape);
  return shape;
}

/** The squares that a shape would cover from this top left corner, or null if it does not fit. */
function cover({ blocks }, grid, shape, { col, row }) {
  if (col + shape.w > grid.cols || row + shape.h > grid.rows) return null;
  if (shape.cells.some(({ x, y }) => blocks[(row + y) * grid.cols + col + x])) return null;
  return shape.cells.map(({ x, y }) => grid.cell(col + x, row + y));
}

function places(rt, shape) {
  const [{ state }, grid] = [rt, board(rt)];
  return shape ? grid.cells.map((corner) => cover(state, grid, shape, corner)).filter(Boolean) : [];
}

function playable(rt, shape, turns = rt.level.turning ? 3 : 0) {
  return shape && (places(rt, shape).length > 0 || (turns > 0 && playable(rt, turned(shape), turns - 1)));
}

/** The rows and columns that filling these squares completes. */
function fullLines(rt, squares) {
  const [{ cells }, { blocks }] = [board(rt), rt.state];
  const through = (key) =>
    [...new Set(squares.map((square) => square[key]))].map((n) => cells.filter((cell) => cell[key] === n));
  return [...through("row"), ...through("col")].filter((line) =>
    line.every((cell) => blocks[cell.index] || squares.includes(cell)),
  );
}

function deal(rt) {
  rt.state.offer = [0, 1, 2].map(() => {
    let shape = newShape(rt);
    for (let tries = 0; tries < 20 && !playable(rt, shape); tries++) shape = newShape(rt);
    return shape;
  });
}

export function start(rt) {
  rt.state.blocks = board(rt).cells.map(() => 0);
  deal(rt);
}

/** What a drag holds, where that floats, and the squares that it would land on. */
function dragged(rt, from, to) {
  const [slot, grid] = [tray(rt).at(from)?.index, board(rt)];
  const shape = rt.state.offer[slot];
  if (!shape) return {};
  const centre = { x: to.x, y: to.y - LIFT };
  const corner = grid.at({
    x: centre.x - ((shape.w - 1) * grid.size) / 2,
    y: centre.y - ((shape.h - 1) * grid.size) / 2,
  });
  return { slot, shape, centre, squares: corner && cover(rt.state, grid, shape, corner) };
}

export function onDrag(rt, from, to) {
  const [{ state }, { slot, shape, centre, squares }] = [rt, dragged(rt, from, to)];
  if (!squares) return shape && rt.sound("wrong");
  const lines = fullLines(rt, squares);
  for (const { index } of squares) state.blocks[index] = shape.color;
  for (const { index, x, y } of new Set(lines.flat())) {
    rt.burst(x, y, rt.colors.accents[state.blocks[index] - 1]);
    state.blocks[index] = 0;
  }
  state.combo = lines.length ? state.combo + 1 : 0;
  const points = squares.length + lines.length ** 2 * state.combo * POINTS * rt.config.size;
  state.score += points;
  state.lines += lines.length;
  rt.popup(centre.x, centre.y, state.combo > 1 ? `+${points} ×${state.combo}` : `+${points}`);
  rt.sound(["click", "coin"][lines.length] ?? "powerup");
  if (lines.length) rt.shake(0.15 * lines.length);
  state.offer[slot] = null;
  if (!state.offer.some(Boolean)) deal(rt);
  if (!state.offer.some((each) => playable(rt, each))) rt.lose("No shape fits.");
}

export function onTap(rt, at) {
  const [{ offer }, slot] = [rt.state, tray(rt).at(at)?.index];
  if (!rt.level.turning || !offer[slot]) return;
  offer[slot] = turned(offer[slot]);
  rt.tone(520, 0.04);
}

function drawShape(rt, g, { cells, w, h, color }, centre, size, alpha) {
  for (const { x, y } of cells) {
    const at = { x: centre.x + (x - (w - 1) / 2) * size, y: centre.y + (y - (h - 1) / 2) * size };
    g.tile(at.x, at.y, size, rt.colors.accents[color - 1], alpha);
  }
}

export function draw(rt, g) {
  const [{ blocks, offer }, grid] = [rt.state, board(rt)];
  const { slot, shape, centre, squares } = rt.pointer.down ? dragged(rt, rt.pointer.from, rt.pointer) : {};
  g.board(grid);
  for (const { index, x, y } of grid.cells)
    if (blocks[index]) g.tile(x, y, grid.size, rt.colors.accents[blocks[index] - 1]);
  if (squares) {
    for (const { x, y } of squares) g.tile(x, y, grid.size, rt.colors.accents[shape.color - 1], 0.4);
    for (const { x, y } of fullLines(rt, squares).flat()) g.sprite("star", x, y, grid.size * 0.6);
  }
  for (const cell of tray(rt).cells) {
    const waiting = cell.index !== slot && offer[cell.index];
    g.rect(cell.x, cell.y, 170, 170, rt.colors.surface, { radius: 16, alpha: waiting ? 1 : 0.4 });
    if (waiting) drawShape(rt, g, waiting, cell, 31, playable(rt, waiting) ? 1 : 0.25);
  }
  if (shape) drawShape(rt, g, shape, centre, grid.size, 1);
}

function choices(rt) {
  const [grid, { blocks, offer }] = [board(rt), rt.state];
  const free = (col, row) => Number(col >= 0 && col < grid.cols && blocks[row * grid.cols + col] === 0);
  const snug = (sum, { col, row }) =>
    sum + 4 - free(col - 1, row) - free(col + 1, row) - free(col, row - 1) - free(col, row + 1);
  return tray(rt).cells.flatMap(({ index, x, y }) => {
    const shape = offer[index];
    return places(rt, shape).map((squares) => {
      const toX = squares[0].x + ((shape.w - 1) / 2 - shape.cells[0].x) * grid.size;
      const toY = squares[0].y + ((shape.h - 1) / 2 - shape.cells[0].y) * grid.size + LIFT;
      return { drag: { x, y, toX, toY }, squares, fit: squares.reduce(snug, 0) };
    });
  });
}

export function moves(rt) {
  const turns = rt.level.turning ? tray(rt).cells.map((tap) => ({ tap })) : [];
  return [...choices(rt).map(({ drag }) => ({ drag })), ...turns];
}

export function autoplay(rt) {
  const snuggest = choices(rt).sort((a, b) => b.fit - a.fit);
  const best = snuggest.slice(0, 8).find(({ squares }) => fullLines(rt, squares).length) ?? snuggest[0];
  return best ? { drag: best.drag } : (moves(rt)[rt.state.offer.findIndex((shape) => playable(rt, shape))] ?? null);
}
