const SIZE = 9;
const CELL = 64;
const TOWERS = {
  archer: { label: "Archer", cost: 40, accent: 1 },
  cannon: { label: "Cannon", cost: 70, accent: 0 },
  frost: { label: "Frost", cost: 50, accent: 3 },
};
const TOP_RANK = 3;
const WAVE_BONUS = 30;

const board = (rt) => rt.grid(SIZE, SIZE, CELL);
const towers = (rt) => Object.keys(TOWERS).flatMap((kind) => rt.all(kind));
const canUpgrade = (rt, tower) => tower?.rank < TOP_RANK && rt.state.money >= tower.paid;
const refund = (tower) => Math.round(tower.paid * 0.7);

export function start(rt) {
  const [grid, flipX, flipY] = [board(rt), rt.int(0, 1), rt.int(0, 1)];
  const corners = rt.level.corners.map(([col, row]) =>
    grid.cell(flipX ? SIZE - 1 - col : col, flipY ? SIZE - 1 - row : row),
  );
  const road = [corners[0]];
  for (const to of corners) {
    for (let at = road.at(-1); at.index !== to.index; at = road.at(-1)) {
      road.push(grid.cell(at.col + Math.sign(to.col - at.col), at.row + Math.sign(to.row - at.row)));
    }
  }
  rt.spawn("gate", road[0]);
  rt.spawn("base", road.at(-1));
  Object.assign(rt.state, { road, paidWave: 1 });
  rt.level.waves = Array.from({ length: rt.config.waves }, (_, n) => {
    const hp = rt.config.enemyHealth * rt.level.toughness * (1 + n * 0.7);
    const wave = (count, share, looks) => ({
      type: "enemy",
      count,
      every: 0.9,
      hp: hp * share,
      full: hp * share,
      ...looks,
    });
    if (n === rt.config.waves - 1) return wave(3, 4.5, { asset: "boss", w: 64, h: 64, pace: 0.8, worth: 4, every: 2 });
    return n % 3 === 1 ? wave(12, 0.55, { asset: "runner", pace: 1.7, every: 0.6 }) : wave(8 + n * 2, 1);
  });
}

function march(rt, enemy, frosts, dt) {
  const { road } = rt.state;
  let chill = 0;
  for (const frost of frosts) if (frost.rank > chill && rt.distance(frost, enemy) < frost.range) chill = frost.rank;
  enemy.walked += (rt.config.enemySpeed * enemy.pace * dt) / CELL / (1 + chill * 0.7);
  const [from, to] = [road[Math.floor(enemy.walked)], road[Math.floor(enemy.walked) + 1]];
  if (to) {
    enemy.x = from.x + (to.x - from.x) * (enemy.walked % 1);
    enemy.y = from.y + (to.y - from.y) * (enemy.walked % 1);
    enemy.chill = chill;
    enemy.flip = to.x > from.x;
    enemy.angle = (Math.abs(((enemy.walked * 3) % 2) - 1) - 0.5) * 0.24;
    return;
  }
  rt.remove(enemy);
  rt.state.lives = Math.max(0, rt.state.lives - (enemy.worth ?? 1));
  rt.flash(rt.one("base"));
  rt.sound("hit");
  rt.shake();
}

export function update(rt, dt) {
  const { state } = rt;
  const frosts = rt.all("frost");
  for (const enemy of rt.all("enemy")) march(rt, enemy, frosts, dt);
  for (const [shell, { x, y }] of rt.hits("shell", "enemy")) {
    if (!shell.alive) continue;
    rt.remove(shell);
    rt.spawn("blast", { x, y, damage: shell.damage, life: 0.09 });
    rt.sound("explode");
  }
  if (state.wave > state.paidWave) {
    Object.assign(state, { paidWave: state.wave, money: state.money + WAVE_BONUS });
    rt.popup(rt.width / 2, rt.height / 2, `+${WAVE_BONUS}`, "#ffe066");
    rt.sound("powerup");
  }
  if (state.wave === rt.config.waves && state.left === 0 && state.lives > 0) rt.win();
}

export function onTap(rt, at) {
  const { state } = rt;
  const [cell, { cost }] = [board(rt).at(at), TOWERS[state.kind]];
  state.picked = towers(rt).find(({ index }) => index === cell?.index) ?? null;
  if (state.picked) rt.sound("click");
  else if (!cell || state.money < cost || state.road.some(({ index }) => index === cell.index)) rt.sound("wrong");
  else {
    state.money -= cost;
    state.picked = rt.spawn(state.kind, { ...cell, rank: 1, paid: cost });
    rt.burst(cell.x, cell.y, "dust");
  }
}

export function panel(rt) {
  const { kind, picked } = rt.state;
  const kinds = Object.entries(TOWERS).map(([id, { label, cost }]) => ({
    id,
    icon: id,
    label: `${label}\n$${cost}${id === kind ? " ✓" : ""}`,
  }));
  const upgrade = ["Upgrade", picked?.rank < TOP_RANK ? `$${picked.paid}` : "–"].join("\n");
  const sell = ["Sell", picked ? `+$${refund(picked)}` : "–"].join("\n");
  return {
    buttons: [
      ...kinds,
      { id: "upgrade", icon: "⭐", label: upgrade, disabled: !canUpgrade(rt, picked) },
      { id: "sell", icon: "💰", label: sell, disabled: !picked },
    ],
  };
}

export function onButton(rt, id) {
  const { state } = rt;
  const tower = state.picked;
  if (id === "upgrade") {
    state.money -= tower.paid;
    Object.assign(tower, { rank: tower.rank + 1, paid: tower.paid * 2, range: tower.range + 15 });
    if (tower.damage) tower.damage *= 2;
    rt.burst(tower.x, tower.y, "dust");
  } else if (id === "sell") {
    Object.assign(state, { money: state.money + refund(tower), picked: null });
    rt.remove(tower);
    rt.burst(tower.x, tower.y, "puff");
  } else {
    state.kind = id;
    rt.sound("click");
  }
}

export function draw(rt, g) {
  const { road, picked } = rt.state;
  const { accents, ink } = rt.colors;
  g.board(board(rt));
  for (const [color, lineWidth] of [
    ["#96733f", 56],
    ["#e6c88f", 48],
  ]) {
    for (const [i, to] of road.slice(1).entries()) g.line(road[i].x, road[i].y, to.x, to.y, color, { lineWidth });
  }
  if (picked) g.circle(picked.x, picked.y, picked.range, "#ffffff22", { stroke: ink, lineWidth: 2 });
  for (const { x, y, type } of towers(rt))
    g.rect(x, y, 56, 56, "#f4f1e8", { radius: 14, stroke: accents[TOWERS[type].accent], lineWidth: 4 });
  for (const { x, y, chill } of rt.all("enemy")) if (chill) g.circle(x, y, 28, accents[3], { alpha: 0.6 });
}

export function overlay(rt, g) {
  for (const { x, y, rank } of towers(rt)) for (let i = 1; i < rank; i++) g.sprite("⭐", x + 38 - i * 18, y + 20, 20);
}

function freeCells(rt) {
  const taken = new Set([...rt.state.road, ...towers(rt)].map(({ index }) => index));
  return board(rt).cells.filter(({ index }) => !taken.has(index));
}

export const moves = (rt) => freeCells(rt).map((cell) => ({ tap: cell }));

export function autoplay(rt) {
  const { kind, money, picked, road } = rt.state;
  const built = towers(rt).length;
  if (built > 5 && picked?.rank < TOP_RANK) return canUpgrade(rt, picked) ? { button: "upgrade" } : null;
  const wanted = ["archer", "archer", "archer", "cannon", "frost"][built % 5];
  if (kind !== wanted) return { button: wanted };
  if (money < TOWERS[kind].cost) return null;
  const spots = freeCells(rt).map((cell) => ({
    cell,
    cover: road.filter((step) => rt.distance(step, cell) < 135).length,
  }));
  return spots.length ? { tap: spots.sort((a, b) => b.cover - a.cover)[0].cell } : null;
}
