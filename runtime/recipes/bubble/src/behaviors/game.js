const [COLS, ROWS, SIZE, ROW_HEIGHT] = [11, 14, 50, 43];
const [LEFT, RIGHT, LINE, TRAY] = [37, 562, 590, 625];
const CANNON = { x: 300, y: 660 };
const SPARE = { x: 190, y: 672 };
const STEP = 10;
const WIDEST = 1.35;

// A honeycomb: odd rows sit half a bubble to the right, and y is measured from the ceiling.
const CELLS = Array.from({ length: COLS * ROWS }, (_, index) => {
  const row = Math.floor(index / COLS);
  return { index, x: LEFT + ((index % COLS) + (row % 2) / 2) * SIZE, y: SIZE / 2 + row * ROW_HEIGHT };
});
const apart = (a, b) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2;
const AROUND = CELLS.map((a) => CELLS.filter((b) => a !== b && apart(a, b) < 1.2 * SIZE ** 2).map((b) => b.index));

const filled = (rt) => CELLS.filter(({ index }) => rt.state.board[index]);
const place = (rt, index) => ({ x: CELLS[index].x, y: CELLS[index].y + rt.state.ceiling });
const colorOf = (rt, kind) => rt.colors.accents[kind - 1];
const aimAt = (rt, { x, y }) => rt.clamp(Math.atan2(x - CANNON.x, CANNON.y - y), -WIDEST, WIDEST);
const deal = (rt) => rt.pick(rt.state.board.filter(Boolean));

function spread(from, joins) {
  const found = new Set(from);
  for (const index of found) for (const next of AROUND[index]) if (joins(next)) found.add(next);
  return [...found];
}

const cluster = (board, index, kind) => spread([index], (next) => board[next] === kind);

export function start(rt) {
  const { state, level } = rt;
  state.board = CELLS.map(() => 0);
  for (let index = 0; index < level.rows * COLS; index++) {
    const neighbour = state.board[rt.pick(AROUND[index])];
    state.board[index] = neighbour && rt.random() < 0.7 ? neighbour : rt.int(1, level.kinds);
  }
  state.loaded = [deal(rt), deal(rt)];
}

/** A shot's whole flight, and the cell where it sticks. The guide, the shot and autoplay all use it. */
function trace(rt, angle) {
  const { board, ceiling } = rt.state;
  const path = [];
  let [x, y, dx, index] = [CANNON.x, CANNON.y, Math.sin(angle) * STEP, -1];
  for (const dy = Math.cos(angle) * STEP; y > ceiling + SIZE / 2; ) {
    if (x + dx < LEFT || x + dx > RIGHT) dx = -dx;
    x += dx;
    y -= dy;
    path.push({ x, y });
    const spot = { x, y: y - ceiling };
    const row = rt.clamp(Math.floor(spot.y / ROW_HEIGHT), 0, ROWS - 1);
    const here = row * COLS + rt.clamp(Math.round((x - LEFT) / SIZE - (row % 2) / 2), 0, COLS - 1);
    if (board[here]) break;
    index = here;
    // Less than a full bubble, so that a near miss slips past.
    if (AROUND[here].some((next) => board[next] && apart(CELLS[next], spot) < (0.8 * SIZE) ** 2)) break;
  }
  return { path, index };
}

export function onTap(rt, at) {
  const { state } = rt;
  if (state.shot) return;
  if (at.y > TRAY) {
    state.loaded.reverse();
    return rt.sound("click");
  }
  state.shot = { ...trace(rt, aimAt(rt, at)), kind: state.loaded.shift(), step: 0 };
  state.loaded.push(deal(rt));
  rt.sound("shoot");
}

export const onDrag = (rt, _from, to) => onTap(rt, to);

function pop(rt, group) {
  const { state } = rt;
  const { board } = state;
  for (const index of group) {
    const { x, y } = place(rt, index);
    rt.burst(x, y, colorOf(rt, board[index]));
    board[index] = 0;
  }
  const roots = filled(rt).flatMap(({ index }) => (index < COLS ? index : []));
  const hanging = spread(roots, (next) => board[next]);
  const loose = filled(rt).filter(({ index }) => !hanging.includes(index));
  for (const { index } of loose) {
    rt.spawn("loose", { ...place(rt, index), kind: board[index], vx: rt.random(-90, 90), vy: -160, life: 1.3 });
    board[index] = 0;
  }
  const [points, { x, y }] = [group.length * 10 + loose.length * 30, place(rt, group[0])];
  state.score += points;
  rt.popup(x, y, `+${points}`);
  rt.sound(loose.length ? "powerup" : "coin");
}

function land(rt, { index, kind }) {
  const { state } = rt;
  state.board[index] = kind;
  const group = cluster(state.board, index, kind);
  if (group.length >= 3) pop(rt, group);
  else if (--state.misses > 0) rt.tone(220, 0.06);
  else {
    state.misses = rt.config.misses;
    state.ceiling += ROW_HEIGHT;
    rt.sound("hit");
    rt.shake(0.4);
  }
  const lowest = filled(rt).at(-1);
  if (!lowest) rt.win();
  else if (lowest.y + state.ceiling + SIZE / 2 > LINE) rt.lose("The bubbles crossed the line.");
  else state.loaded = state.loaded.map((each) => (state.board.includes(each) ? each : deal(rt)));
}

export function update(rt) {
  const { shot } = rt.state;
  if (!shot) return;
  shot.step += 2;
  if (shot.step < shot.path.length) return;
  rt.state.shot = null;
  land(rt, shot);
}

function bubble(rt, g, { x, y }, kind, radius = SIZE / 2 - 1) {
  g.circle(x, y, radius, colorOf(rt, kind));
  g.circle(x, y, radius * 0.72, "#ffffff70");
  g.sprite(`piece${kind}`, x, y, radius * 1.15);
}

export function draw(rt, g) {
  const { board, ceiling, shot, loaded, misses } = rt.state;
  const { surface, cell, ink, accents } = rt.colors;
  const angle = rt.pointer.y <= TRAY ? aimAt(rt, rt.pointer) : 0;
  g.rect(300, 360, 588, 712, surface, { radius: 16, alpha: 0.85 });
  g.rect(300, ceiling / 2 + 2, 588, ceiling - 4, cell, { radius: 8, stroke: misses > 1 ? cell : accents[0] });
  for (let x = 30; x < 590; x += 30) g.rect(x, LINE, 16, 4, accents[0], { radius: 2 });
  for (const { index } of filled(rt)) bubble(rt, g, place(rt, index), board[index]);
  for (const each of rt.all("loose")) bubble(rt, g, each, each.kind);
  const guide = shot ? [] : trace(rt, angle).path.slice(6, rt.level.guide / STEP);
  for (const { x, y } of guide.filter((_, step) => step % 2)) g.circle(x, y, 4, colorOf(rt, loaded[0]));
  if (shot) bubble(rt, g, shot.path[shot.step], shot.kind);
  g.rect(CANNON.x + Math.sin(angle) * 36, CANNON.y - Math.cos(angle) * 36, 30, 48, ink, { angle, radius: 8 });
  g.circle(CANNON.x, CANNON.y, 36, cell, { stroke: ink, lineWidth: 4 });
  bubble(rt, g, CANNON, loaded[0]);
  g.circle(SPARE.x, SPARE.y, 30, cell);
  bubble(rt, g, SPARE, loaded[1], 20);
  for (let kind = 1; kind <= 5; kind++) {
    g.sprite(`piece${kind}`, 365 + kind * 38, SPARE.y - 12, 26);
    g.text(board.filter((each) => each === kind).length, 365 + kind * 38, SPARE.y + 18, { size: 20, color: ink });
  }
  g.text("Swap", SPARE.x - 42, SPARE.y, { size: 22, color: ink, align: "right" });
}

export function autoplay(rt) {
  const { board, loaded, shot } = rt.state;
  if (shot) return null;
  let best = { worth: -Infinity };
  for (let angle = -1.2; angle < 1.2; angle += 0.06) {
    const { index } = trace(rt, angle);
    const tap = { x: CANNON.x + Math.sin(angle) * 200, y: CANNON.y - Math.cos(angle) * 200 };
    for (const [slot, kind] of loaded.entries()) {
      const { length } = cluster(board, index, kind);
      const worth = (length >= 3 ? 10 : 0) + length * 2 - CELLS[index].y / 100 - slot / 2;
      if (worth > best.worth) best = { worth, tap: slot ? SPARE : tap };
    }
  }
  return { tap: best.tap };
}
