import { cost, fits, landed, moved, newPiece, turned } from "./shapes.js";

const [COLS, ROWS, SIZE] = [10, 20, 34];
const POINTS = [0, 100, 300, 500, 800];
const [REPEAT_AFTER, REPEAT_EVERY, LOCK_AFTER] = [0.2, 0.05, 0.6];
const KICKS = [0, -1, 1, -2, 2];

const well = (rt) => rt.grid(COLS, ROWS, SIZE, { x: 194, y: 358 });
const colorOf = (rt, kind) => rt.colors.accents[kind - 1] ?? "#8fa0c4";

export function start(rt) {
  rt.state.rows = Array.from({ length: ROWS }, () => Array(COLS).fill(0));
  for (const line of rt.state.rows.slice(ROWS - rt.level.rubble)) {
    for (let i = 0; i < COLS - 1; i++) line[rt.int(0, COLS - 1)] = rt.int(1, 7);
  }
  enter(rt);
}

function enter(rt, kind) {
  const { state } = rt;
  // Dealing all seven before any repeats means that no shape is ever long in coming.
  if (state.queue.length < 4) state.queue.push(...rt.shuffle([1, 2, 3, 4, 5, 6, 7]));
  Object.assign(state, { piece: newPiece(kind || state.queue.shift()), fallen: 0, rested: 0, deepest: 0 });
  if (!fits(state.rows, state.piece)) rt.lose("The stack reached the top.");
}

function attempt(rt, ...places) {
  const place = places.find((piece) => fits(rt.state.rows, piece));
  if (place) rt.state.piece = place;
  return place;
}

function lock(rt) {
  const [{ state }, grid] = [rt, well(rt)];
  const { cells, col, row, kind } = state.piece;
  for (const { x, y } of cells) state.rows[row + y][col + x] = kind;
  const full = grid.cells.filter((cell) => cell.col % 3 === 0 && state.rows[cell.row].every(Boolean));
  for (const cell of full) rt.burst(cell.x, cell.y, colorOf(rt, state.rows[cell.row][cell.col]));
  state.rows = state.rows.filter((line) => line.includes(0));
  const count = ROWS - state.rows.length;
  while (state.rows.length < ROWS) state.rows.unshift(Array(COLS).fill(0));
  rt.sound(count ? "coin" : "click");
  if (count) {
    state.score += POINTS[count] * state.speed;
    state.lines += count;
    rt.popup(grid.x, full[0].y, `+${POINTS[count] * state.speed}`);
    rt.shake(count * 0.15);
  }
  if (state.lines >= state.speed * rt.config.linesPerSpeed) {
    state.speed += 1;
    rt.popup(grid.x, 240, "Faster!", "#ffe066");
    rt.sound("powerup");
  }
  state.swapped = false;
  enter(rt);
}

export function onPress(rt, control) {
  const { state } = rt;
  if (control === "left" || control === "right") {
    if (attempt(rt, moved(state.piece, control === "left" ? -1 : 1, 0))) rt.tone(260, 0.02);
    state.repeatAt = rt.time + REPEAT_AFTER;
  } else if (control === "rotate") {
    const kicks = [0, -1].flatMap((dy) => KICKS.map((dx) => moved(turned(state.piece), dx, dy)));
    if (attempt(rt, ...kicks)) rt.tone(520, 0.04);
  } else if (control === "drop") {
    const low = landed(state.rows, state.piece);
    state.score += 2 * (low.row - state.piece.row);
    state.piece = low;
    rt.shake(0.15);
    lock(rt);
  } else if (control === "keep" && !state.swapped) {
    const { kept, piece } = state;
    Object.assign(state, { kept: piece.kind, swapped: true });
    rt.sound("jump");
    enter(rt, kept);
  }
}

export function update(rt, dt) {
  const { state } = rt;
  if (rt.time >= state.repeatAt && rt.axis("left", "right")) {
    attempt(rt, moved(state.piece, rt.axis("left", "right"), 0));
    state.repeatAt = rt.time + REPEAT_EVERY;
  }
  const rowsPerSecond = rt.config.fallSpeed * 1.3 ** (state.speed - 1) + (rt.held("down") ? 16 : 0);
  for (state.fallen += Math.min(1, rowsPerSecond * dt); state.fallen >= 1; state.fallen--) {
    if (attempt(rt, moved(state.piece, 0, 1)) && rt.held("down")) state.score += 1;
  }
  // Only a new depth renews the time to slide, or turning could hold a piece up for ever.
  if (state.piece.row > state.deepest) Object.assign(state, { deepest: state.piece.row, rested: 0 });
  if (!fits(state.rows, moved(state.piece, 0, 1))) state.rested += dt;
  if (state.rested >= LOCK_AFTER) lock(rt);
}

const block = (g, { x, y }, color) => g.tile(x, y, SIZE, color);

function preview(rt, g, label, top, kinds) {
  const height = 56 + kinds.length * 92;
  g.rect(482, top + height / 2, 180, height, rt.colors.surface, { radius: 16 });
  g.text(label, 482, top + 30, { color: rt.colors.ink });
  for (const [i, kind] of kinds.filter(Boolean).entries()) {
    const { cells, span } = newPiece(kind);
    const box = rt.grid(span, span === 4 ? 3 : 2, SIZE, { x: 482, y: top + 96 + i * 92 });
    for (const { x, y } of cells) block(g, box.cell(x, y), colorOf(rt, kind));
  }
}

export function draw(rt, g) {
  const [{ rows, piece, queue, kept, lines }, grid] = [rt.state, well(rt)];
  const squares = ({ cells, col, row }) => cells.map(({ x, y }) => grid.cell(col + x, row + y));
  const color = colorOf(rt, piece.kind);
  g.board(grid);
  for (const cell of grid.cells) if (rows[cell.row][cell.col]) block(g, cell, colorOf(rt, rows[cell.row][cell.col]));
  const ghost = fits(rows, piece) ? squares(landed(rows, piece)) : [];
  for (const { x, y } of ghost) g.rect(x, y, SIZE - 6, SIZE - 6, null, { stroke: color, radius: 5 });
  for (const cell of squares(piece)) block(g, cell, color);
  preview(rt, g, "Next", 11, queue.slice(0, 3));
  preview(rt, g, "Hold", 359, [kept]);
  g.sprite("mascot", 482, 596 + Math.sin(rt.time * 3) * 5, 104);
  g.bar(482, 692, 180, 22, (lines / rt.config.linesPerSpeed) % 1, rt.colors.accents[1]);
}

export function autoplay(rt) {
  const { rows, piece } = rt.state;
  let best = { cost: Infinity };
  for (let turns = 0, shape = piece; turns < 4; turns++, shape = turned(shape)) {
    for (const way of [-1, 1]) {
      for (let dx = 0; fits(rows, moved(shape, dx, 0)); dx += way) {
        const each = cost(rows, landed(rows, moved(shape, dx, 0)));
        if (each < best.cost) best = { cost: each, turns, dx };
      }
    }
  }
  if (best.turns) return { press: "rotate" };
  return { press: best.dx ? (best.dx < 0 ? "left" : "right") : "drop" };
}
