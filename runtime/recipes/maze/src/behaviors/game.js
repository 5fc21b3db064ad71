const WAYS = { right: [1, 0], down: [0, 1], left: [-1, 0], up: [0, -1] };
const RETURN_SECONDS = 3;

const board = (rt) => rt.grid(rt.level.cols, rt.level.cols + 2, Math.floor(585 / rt.level.cols));
const isOpen = (rt, cell) => Boolean(cell && rt.state.open[cell.index]);
const exits = (rt, cell) =>
  board(rt)
    .around(cell)
    .filter((next) => isOpen(rt, next));
const beside = (rt, { col, row }, [dx, dy], far = 1) => board(rt).cell(col + dx * far, row + dy * far);

function put(rt, type, { x, y }, scale) {
  const side = board(rt).size * scale;
  return rt.spawn(type, { x, y, w: side, h: side });
}

/** Digs depth first between the odd cells. With chasers about, it adds loops and leaves no dead end. */
function dig(rt, room) {
  rt.state.open[room.index] = true;
  const ways = rt.shuffle(Object.values(WAYS)).filter((way) => beside(rt, room, way, 2));
  for (const way of ways) {
    const next = beside(rt, room, way, 2);
    if (isOpen(rt, next)) continue;
    rt.state.open[beside(rt, room, way).index] = true;
    dig(rt, next);
  }
  if (!rt.config.chasers || (exits(rt, room).length > 1 && rt.random() > 0.3)) return;
  const wall = ways.map((way) => beside(rt, room, way)).find((cell) => !isOpen(rt, cell));
  if (wall) rt.state.open[wall.index] = true;
}

export function start(rt) {
  const [grid, { state, config }] = [board(rt), rt];
  const [right, bottom] = [grid.cols - 2, grid.rows - 2];
  const [home, door] = [grid.cell(1, bottom), grid.cell(right, 1)];
  const powers = config.chasers ? [grid.cell(1, 1), grid.cell(right, bottom)] : [];
  state.open = grid.cells.map(() => false);
  dig(rt, home);
  put(rt, "player", home, 1.15);
  for (const cell of powers) put(rt, "power", cell, 1);
  if (!config.dots) put(rt, "exit", door, 1.15);
  const free = grid.cells.filter((cell) => isOpen(rt, cell) && ![home, door, ...powers].includes(cell));
  const spots = config.dots ? [...free, door] : rt.shuffle(free).slice(0, config.items);
  for (const cell of spots) put(rt, "item", cell, config.dots ? 0.36 : 0.9);
  state.total = spots.length;
  for (let n = 0; n < config.chasers; n++) release(rt);
}

function release(rt) {
  const [grid, player] = [board(rt), rt.one("player")];
  const far = grid.cells.filter((cell) => isOpen(rt, cell) && rt.distance(cell, player) > 7 * grid.size);
  if (!far.length) return;
  const { x, y } = put(rt, "chaser", rt.pick(far), 1.15);
  rt.burst(x, y, "#ffffff");
}

/** Moves along the corridors at `speed` cells a second; `choose` gives the next cell at each one reached. */
function walk(rt, walker, speed, dt, choose) {
  const grid = board(rt);
  walker.to ??= grid.at(walker);
  const [gap, stride] = [rt.distance(walker, walker.to), speed * grid.size * dt];
  const share = gap > stride ? stride / gap : 1;
  walker.x += (walker.to.x - walker.x) * share;
  walker.y += (walker.to.y - walker.y) * share;
  if (share < 1) return;
  [walker.from, walker.to] = [walker.to, choose(walker.to) ?? walker.to];
  if (walker.to.x !== walker.from.x) walker.flip = walker.to.x > walker.from.x;
}

export function onPress(rt, way) {
  const player = rt.one("player");
  player.wish = way;
  // Turning back need not wait for the next cell.
  if (player.from && beside(rt, player.to, WAYS[way]).index === player.from.index)
    Object.assign(player, { from: player.to, to: player.from, way });
}

export const onDrag = (rt, from, to) => onPress(rt, rt.way(from, to));

/** A wished turn is kept until a corridor allows it. */
function steer(rt, player, cell) {
  player.way = [player.wish, player.way].find((way) => way && isOpen(rt, beside(rt, cell, WAYS[way]))) ?? null;
  return player.way && beside(rt, cell, WAYS[player.way]);
}

/** Chasers never turn back, so a player can read them and slip behind. */
function prowl(rt, chaser, cell) {
  const player = rt.one("player");
  const onward = exits(rt, cell).filter((next) => next.index !== chaser.from?.index);
  onward.sort((a, b) => rt.distance(a, player) - rt.distance(b, player));
  if (rt.state.fright > 0) return onward.at(-1);
  return onward.length > 1 && rt.random() > rt.level.wits ? rt.pick(onward) : onward[0];
}

export function update(rt, dt) {
  const [player, { state, config }] = [rt.one("player"), rt];
  state.fright = Math.max(0, state.fright - dt);
  walk(rt, player, config.playerSpeed, dt, (cell) => steer(rt, player, cell));
  for (const [, power] of rt.hits("player", "power")) {
    rt.remove(power);
    state.fright = config.frightSeconds;
    rt.burst(power.x, power.y, "surge");
  }
  for (const chaser of rt.all("chaser")) {
    const speed = config.chaserSpeed * rt.level.pace * (state.fright ? 0.6 : 1);
    walk(rt, chaser, speed, dt, (cell) => prowl(rt, chaser, cell));
    if (!state.fright || !rt.overlaps(player, chaser)) continue;
    rt.remove(chaser);
    state.score += 100;
    rt.popup(chaser.x, chaser.y, "+100");
    rt.burst(chaser.x, chaser.y, "surge");
  }
  if (rt.every(RETURN_SECONDS) && !state.fright && rt.all("chaser").length < config.chasers) release(rt);
  if (!rt.one("item") && (config.dots || rt.hits("player", "exit").length)) rt.win();
}

export function draw(rt, g) {
  const [grid, { surface, accents }, { fright }] = [board(rt), rt.colors, rt.state];
  const { size } = grid;
  const [color, thick] = [accents[rt.level.index % 2 ? 4 : 3], size * 0.46];
  g.rect(grid.x, grid.y, (grid.cols - 1) * size, (grid.rows - 1) * size, surface);
  for (const wall of grid.cells.filter((cell) => !isOpen(rt, cell))) {
    for (const next of grid.around(wall).filter((cell) => cell.index > wall.index && !isOpen(rt, cell))) {
      const [w, h] = [next.x - wall.x + thick, next.y - wall.y + thick];
      g.rect((wall.x + next.x) / 2, (wall.y + next.y) / 2, w, h, color, { radius: thick / 2 });
    }
    g.circle(wall.x, wall.y, thick / 2, color);
  }
  const glow = (at, fill) => g.circle(at.x, at.y, size * (0.72 + Math.sin(rt.time * 6) * 0.06), fill, { alpha: 0.6 });
  for (const exit of rt.all("exit")) if (!rt.one("item")) glow(exit, accents[2]);
  const isPrey = fright > 1.5 || fright % 0.3 > 0.15;
  for (const chaser of rt.all("chaser")) glow(chaser, accents[isPrey ? 2 : 0]);
  if (fright) g.bar(grid.x, rt.height - 11, 240, 16, fright / rt.config.frightSeconds, accents[2]);
}

export function overlay(rt, g) {
  for (const { x, y, w } of rt.all("exit")) if (rt.one("item")) g.sprite("🔒", x + w / 5, y + w / 5, w * 0.55);
}

export function autoplay(rt) {
  const [grid, player] = [board(rt), rt.one("player")];
  const from = player.to ?? grid.at(player);
  if (rt.distance(player, from) > grid.size * 0.6) return null;
  const goals = new Set(rt.all(rt.one("item") ? "item" : "exit").map((goal) => grid.at(goal).index));
  const threats = rt.state.fright > 1 ? [] : rt.all("chaser");
  const room = (cell) => Math.min(...threats.map((chaser) => rt.distance(chaser.to ?? chaser, cell)));
  const isSafe = (cell) =>
    isOpen(rt, cell) && (rt.distance(cell, from) > 6 * grid.size || room(cell) > 1.5 * grid.size);
  const isGoal = (col, row) => grid.cell(col, row).index !== from.index && goals.has(grid.cell(col, row).index);
  const path = rt.route(from, isGoal, (col, row) => isSafe(grid.cell(col, row)));
  if (!path && goals.has(from.index)) return null;
  const next = path?.[0] ?? exits(rt, from).sort((a, b) => room(b) - room(a))[0];
  const way = rt.way(from, grid.cell(next.col, next.row));
  return way === player.wish ? null : { press: way };
}
