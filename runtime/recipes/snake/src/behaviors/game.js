const [SIDE, SIZE] = [17, 34];
const WAYS = { right: [1, 0], down: [0, 1], left: [-1, 0], up: [0, -1] };
const BACK = { right: "left", down: "up", left: "right", up: "down" };
const [FIRST_LENGTH, TOP_SPEED, BONUS_SECONDS] = [4, 9.5, 7];

const board = (rt) => rt.grid(SIDE, SIDE, SIZE);
const isDuel = (rt) => rt.config.snakes > 1;

function ahead(rt, { col, row }, way) {
  const [dx, dy] = WAYS[way];
  const wrapped = (n) => (rt.config.wrap ? (n + SIDE) % SIDE : n);
  return board(rt).cell(wrapped(col + dx), wrapped(row + dy));
}

/** The indices of deadly cells. The last two of `cells` are the tail, which moves on, and the cell that it has left. */
function blocked(rt) {
  const bodies = rt.all("head").flatMap((head) => head.cells.slice(0, -2));
  return new Set([...bodies, ...rt.state.rocks]);
}

function hatch(rt, head) {
  const { index, x, y } = head.seat === 1 ? board(rt).cell(2, 5) : board(rt).cell(SIDE - 3, SIDE - 6);
  Object.assign(head, { x, y, cells: [index, index], way: head.seat === 1 ? "right" : "left", turns: [], rest: 3 });
}

/** Puts something on a free cell, and never so near a head that it cannot be avoided. */
function scatter(rt, type, life = 0) {
  const taken = blocked(rt);
  const free = board(rt).cells.filter((cell) => !taken.has(cell.index) && !rt.at(cell.x, cell.y));
  const far = free.filter((cell) => rt.distance(cell, rt.nearest(cell, "head")) > 4 * SIZE);
  // Rocks keep to a lattice, so that they never wall anything in.
  const spots =
    type === "rock" ? far.filter(({ col, row }) => col % 3 === 2 && row % 4 === 2) : far.length ? far : free;
  if (!spots.length) return;
  const { index, x, y } = rt.pick(spots);
  if (type === "rock") rt.state.rocks.push(index);
  else rt.spawn(type, { index, x, y, life });
}

export function start(rt) {
  for (let seat = 1; seat <= rt.config.snakes; seat++)
    hatch(rt, rt.spawn("head", { seat, eaten: 0, color: rt.colors.accents[seat === 1 ? 2 : 4] }));
  for (let n = 0; n < rt.config.rocks; n++) scatter(rt, "rock");
}

export function onPress(rt, control) {
  const [way, head] = [control.replace("2", ""), rt.all("head")[control.endsWith("2") ? 1 : 0]];
  const last = head.turns.at(-1) ?? head.way;
  // Two turns may queue, so that a quick U-turn is not lost.
  if (way !== last && way !== BACK[last] && head.turns.length < 2) head.turns.push(way);
}

export const onDrag = (rt, from, to) => onPress(rt, rt.way(from, to));

function crash(rt, head) {
  rt.burst(head.x, head.y, head.color);
  rt.sound("explode");
  rt.shake();
  if (!isDuel(rt)) {
    rt.state.stride = 1; // so that it is drawn where it struck
    return rt.lose("You crashed.");
  }
  head.eaten = Math.max(0, head.eaten - 2);
  hatch(rt, head);
}

function step(rt) {
  const { cells } = board(rt);
  const taken = blocked(rt);
  const moving = rt.all("head").filter((head) => --head.rest < 0);
  for (const head of moving) head.way = head.turns.shift() ?? head.way;
  const targets = moving.map((head) => ahead(rt, cells[head.cells[0]], head.way));
  for (const [n, head] of moving.entries()) {
    const next = targets[n];
    if (!next || taken.has(next.index) || next === targets[1 - n]) crash(rt, head);
    else head.cells = [next.index, ...head.cells].slice(0, FIRST_LENGTH + head.eaten + 1);
  }
}

/** Where a snake's nth piece is between two steps. It jumps when it wraps round the board. */
function glide(rt, head, n) {
  const { cells } = board(rt);
  const [to, from] = [cells[head.cells[n]], cells[head.cells[n + 1]]];
  const share = rt.distance(from, to) > SIZE ? 1 : rt.state.stride;
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function eat(rt, head, food, points) {
  rt.remove(food);
  rt.state.score += points;
  rt.burst(food.x, food.y, "crunch");
  rt.popup(food.x, food.y - 20, `+${points}`);
  rt.flash(head);
  head.eaten += 1;
  if (head.eaten % 5 === 0) scatter(rt, "bonus", BONUS_SECONDS);
  if (isDuel(rt) && head.eaten >= rt.config.target) rt.win("", head.seat);
}

export function update(rt, dt) {
  const { state } = rt;
  for (const [head, food] of rt.hits("head", "food")) eat(rt, head, food, 10);
  for (const [head, bonus] of rt.hits("head", "bonus")) eat(rt, head, bonus, 50);
  if (rt.all("food").length < rt.config.snakes) scatter(rt, "food");
  state.eaten = rt.all("head").map((head) => head.eaten);
  state.stride += dt * Math.min(TOP_SPEED, rt.config.speed + Math.max(...state.eaten) * 0.08);
  if (state.stride >= 1) {
    state.stride -= 1;
    step(rt);
  }
  for (const head of rt.all("head")) Object.assign(head, glide(rt, head, 0));
}

export function draw(rt, g) {
  const { cells } = board(rt);
  g.board(board(rt));
  for (const index of rt.state.rocks) g.sprite("rock", cells[index].x, cells[index].y, SIZE);
  for (const { x, y, life } of rt.all("bonus"))
    g.circle(x, y, 14 + life * 2.5, null, { stroke: rt.colors.accents[1], lineWidth: 3 });
  for (const head of rt.all("head")) {
    const middle = head.cells.slice(1, -1).map((index) => cells[index]);
    const spine = [head, ...middle, glide(rt, head, head.cells.length - 2)];
    for (const [n, { x, y }] of spine.entries()) {
      const [next, lineWidth] = [spine[n + 1], 27 - (9 * n) / spine.length];
      g.circle(x, y, lineWidth / 2, head.color);
      if (next && rt.distance(next, { x, y }) <= SIZE) g.line(x, y, next.x, next.y, head.color, { lineWidth });
    }
    for (const { x, y } of middle) g.circle(x, y, 4, "#ffffff60");
  }
}

export function overlay(rt, g) {
  for (const { x, y, way } of rt.all("head")) {
    const [dx, dy] = WAYS[way];
    for (const side of [-8, 8]) {
      g.circle(x + dx * 3 + dy * side, y + dy * 3 + dx * side, 6.5, "#ffffff");
      g.circle(x + dx * 5 + dy * side, y + dy * 5 + dx * side, 3.5, "#1b1b2b");
    }
  }
}

export function autoplay(rt, seat) {
  const head = rt.all("head")[seat - 1] ?? rt.one("head");
  if (head.turns.length) return null;
  const [grid, taken, food] = [board(rt), blocked(rt), rt.nearest(head, "food", "bonus")];
  const from = grid.cells[head.cells[0]];
  const isOpen = (col, row) => grid.cell(col, row) && !taken.has(row * SIDE + col);
  const next = rt.route(from, (col, row) => row * SIDE + col === food?.index, isOpen)?.[0];
  const isFree = (way) => isOpen(from.col + WAYS[way][0], from.row + WAYS[way][1]);
  const way = next ? rt.way(from, grid.cell(next.col, next.row)) : Object.keys(WAYS).find(isFree);
  return way && way !== head.way ? { press: head.seat === 1 ? way : `${way}2` } : null;
}
