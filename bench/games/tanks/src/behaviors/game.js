const SIDES = [
  { type: "blue", foe: "red", seat: 1, name: "Blue", hits: "blueHits", color: "#3b9dff", dark: "#1d5fa8" },
  { type: "red", foe: "blue", seat: 2, name: "Red", hits: "redHits", color: "#ff5a4d", dark: "#a82e25" },
];
const TANK_SIZE = 32;

const wrap = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));
const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);

function ahead(from, angle, forward, side = 0) {
  const c = Math.cos(angle);
  const s = Math.sin(angle);
  return { x: from.x + c * forward - s * side, y: from.y + s * forward + c * side };
}

function open(rt, col, row) {
  const line = rt.level.map[row];
  return line !== undefined && line[col] !== undefined && line[col] !== "#";
}

function solid(rt, x, y) {
  const { col, row } = rt.cellAt(x, y);
  return !open(rt, col, row);
}

// Whether a box of half-size `pad` can slide from one point to another.
function clear(rt, from, to, pad) {
  const steps = Math.max(1, Math.ceil(rt.distance(from, to) / 8));
  for (let i = 1; i <= steps; i++) {
    const x = from.x + ((to.x - from.x) * i) / steps;
    const y = from.y + ((to.y - from.y) * i) / steps;
    if (solid(rt, x - pad, y - pad) || solid(rt, x + pad, y - pad)) return false;
    if (solid(rt, x - pad, y + pad) || solid(rt, x + pad, y + pad)) return false;
  }
  return true;
}

export function start(rt) {
  rt.one("blue").angle = 0;
  rt.one("red").angle = Math.PI;
}

function fire(rt, side, tank) {
  let reach = 0;
  while (reach < 22) {
    const next = ahead(tank, tank.angle, reach + 4);
    if (solid(rt, next.x, next.y)) break;
    reach += 2;
  }
  const muzzle = ahead(tank, tank.angle, reach);
  const speed = rt.config.shellSpeed * (1 + rt.config.speedUp * rt.state.totalHits);
  rt.spawn("shell", {
    x: muzzle.x,
    y: muzzle.y,
    vx: Math.cos(tank.angle) * speed,
    vy: Math.sin(tank.angle) * speed,
    owner: side.seat,
    bounces: 0,
    color: side.color,
  });
  tank.reload = rt.config.reload;
  rt.sound("shoot");
}

function drive(rt, side, dt) {
  const id = side.type;
  const tank = rt.one(id);
  const foe = rt.one(side.foe);
  tank.reload = Math.max(0, tank.reload - dt);
  tank.safe = Math.max(0, tank.safe - dt);

  const turn = rt.axis(id + "Left", id + "Right");
  if (turn) tank.angle = wrap(tank.angle + turn * rt.config.turnSpeed * dt);
  const gas = rt.axis(id + "Back", id + "Forward");
  const speed = rt.config.tankSpeed * (gas < 0 ? -0.7 : gas);
  tank.vx = gas ? Math.cos(tank.angle) * speed : 0;
  tank.vy = gas ? Math.sin(tank.angle) * speed : 0;

  // Slide round the other tank, never through it.
  const gap = rt.distance(tank, foe);
  if (gap > 0 && gap < TANK_SIZE + 4) {
    const nx = (foe.x - tank.x) / gap;
    const ny = (foe.y - tank.y) / gap;
    const closing = tank.vx * nx + tank.vy * ny;
    if (closing > 0) {
      const push = gap < TANK_SIZE ? closing * 2 : closing;
      tank.vx -= nx * push;
      tank.vy -= ny * push;
    }
  }

  if (tank.reload === 0 && (rt.held(id + "Fire") || rt.pressed(id + "Fire"))) fire(rt, side, tank);
}

function ricochet(rt, shell, dt) {
  const speed = Math.hypot(shell.vx, shell.vy);
  if (speed === 0) return;
  const look = dt + 4 / speed;
  const x = shell.x + shell.vx * look;
  const y = shell.y + shell.vy * look;
  if (!solid(rt, x, y)) return;
  if (shell.bounces >= 1) {
    rt.burst(shell.x, shell.y, "#8b94a8");
    rt.remove(shell);
    return;
  }
  const hitX = solid(rt, x, shell.y);
  const hitY = solid(rt, shell.x, y);
  if (hitX || !hitY) shell.vx = -shell.vx;
  if (hitY || !hitX) shell.vy = -shell.vy;
  shell.bounces = 1;
  rt.burst(shell.x, shell.y, "spark");
}

function strike(rt, side, shell, foe) {
  const banked = shell.bounces > 0;
  rt.remove(shell);
  if (foe.safe > 0) {
    rt.burst(shell.x, shell.y, "spark");
    return;
  }
  foe.safe = rt.config.safeTime;
  rt.state[side.hits] += 1;
  rt.state.totalHits += 1;
  rt.burst(foe.x, foe.y, "blast");
  rt.popup(rt.clamp(foe.x, 100, rt.width - 100), foe.y - 30, banked ? "Bank shot!" : "Hit!", side.color);
  rt.shake(0.5);
}

export function update(rt, dt) {
  for (const side of SIDES) drive(rt, side, dt);
  for (const shell of [...rt.all("shell")]) {
    const side = SIDES[shell.owner === 2 ? 1 : 0];
    const foe = rt.one(side.foe);
    if (rt.overlaps(shell, foe)) strike(rt, side, shell, foe);
    else ricochet(rt, shell, dt);
    if (rt.state[side.hits] >= rt.config.hitsToWin) break;
  }
  rt.state.lead = Math.max(rt.state.blueHits, rt.state.redHits);
  const winner = SIDES.find((side) => rt.state[side.hits] >= rt.config.hitsToWin);
  if (winner) rt.win(winner.name + " wins!", winner.seat);
}

function drawTank(rt, g, side) {
  const tank = rt.one(side.type);
  const angle = tank.angle;
  for (let d = 36; d <= 120; d += 14) {
    const dot = ahead(tank, angle, d);
    if (solid(rt, dot.x, dot.y)) break;
    g.circle(dot.x, dot.y, 2, side.color, { alpha: 0.8 - d / 220 });
  }
  for (const offset of [-12, 12]) {
    const track = ahead(tank, angle, 0, offset);
    g.rect(track.x, track.y, 34, 8, side.dark, { angle, radius: 3, stroke: "#0c0f15", lineWidth: 1 });
  }
  g.rect(tank.x, tank.y, 28, 20, side.color, { angle, radius: 4 });
  const recoil = Math.max(0, 1 - (rt.config.reload - tank.reload) / 0.2);
  const barrel = ahead(tank, angle, 13 - recoil * 5);
  g.rect(barrel.x, barrel.y, 22, 6, "#e8edf5", { angle, radius: 2 });
  g.circle(tank.x, tank.y, 8, side.dark, { stroke: "#e8edf5", lineWidth: 2 });
  if (tank.safe > 0) {
    g.circle(tank.x, tank.y, 26, null, { stroke: "#ffffff", lineWidth: 3, alpha: 0.55 + 0.3 * Math.sin(rt.time * 12) });
  }
}

export function draw(rt, g) {
  for (const shell of rt.all("shell")) {
    g.line(shell.x, shell.y, shell.x - shell.vx * 0.05, shell.y - shell.vy * 0.05, "#ffe9a8", { lineWidth: 4, alpha: 0.45 });
  }
  for (const side of SIDES) drawTank(rt, g, side);
}

export function overlay(rt, g) {
  for (const side of SIDES) {
    const tank = rt.one(side.type);
    const ready = rt.clamp(1 - tank.reload / rt.config.reload, 0, 1);
    g.rect(tank.x, tank.y + 28, 32, 6, "#00000088");
    if (ready > 0) g.rect(tank.x - 15 * (1 - ready), tank.y + 28, 30 * ready, 4, ready === 1 ? side.color : "#c5ccd9");
  }
  g.text("Blue: WASD + Space", 20, 580, { size: 18, color: SIDES[0].color, align: "left" });
  g.text("Red: Arrows + Enter", rt.width - 20, 580, { size: 18, color: SIDES[1].color, align: "right" });
}

export function autoplay(rt, seat) {
  const side = SIDES[seat === 2 ? 1 : 0];
  const id = side.type;
  const tank = rt.one(id);
  const foe = rt.one(side.foe);
  const gap = rt.distance(tank, foe);
  const inSight = clear(rt, tank, foe, 5);
  const aim = wrap(bearing(tank, foe) - tank.angle);
  const hold = [];

  if (inSight && Math.abs(aim) < 1 && Math.abs(Math.sin(aim)) * gap < 18) return { hold: [id + "Fire"] };

  let target = foe;
  if (!(inSight && gap < 70) && !clear(rt, tank, foe, 15)) {
    const goal = rt.cellAt(foe.x, foe.y);
    const path = rt.route(
      rt.cellAt(tank.x, tank.y),
      (col, row) => col === goal.col && row === goal.row,
      (col, row) => open(rt, col, row),
    );
    if (path && path.length) {
      target = rt.cell(path[0].col, path[0].row);
      for (const step of path.slice(1, 5)) {
        const spot = rt.cell(step.col, step.row);
        if (clear(rt, tank, spot, 18)) target = spot;
      }
    }
  }

  const error = wrap(bearing(tank, target) - tank.angle);
  if (Math.abs(error) > rt.config.turnSpeed * 0.055) hold.push(id + (error < 0 ? "Left" : "Right"));
  if (Math.abs(error) < 0.45 && gap > 50) hold.push(id + "Forward");
  return { hold };
}
