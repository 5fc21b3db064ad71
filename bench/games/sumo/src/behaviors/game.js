const CENTRE = { x: 360, y: 360 };
const SIZE = 60;
const PAUSE = 1.6;
const SEATS = [
  { type: "p1", name: "Red", color: "#e8413c", light: "#ffaaa5", x: 250, fx: 1, keys: "Red: WASD + Space" },
  { type: "p2", name: "Blue", color: "#2374e8", light: "#a5d2ff", x: 470, fx: -1, keys: "Blue: Arrows + Enter" },
];

const penguins = (rt) => SEATS.map((seat) => rt.one(seat.type));

function nextRound(rt) {
  const { state } = rt;
  state.round = state.decided + 1;
  state.radius = rt.config.floeRadius;
  state.banner = "";
  penguins(rt).forEach((p, i) => {
    const { x, fx } = SEATS[i];
    Object.assign(p, { x, y: CENTRE.y, vx: 0, vy: 0, fx, fy: 0, dash: 0, cool: 0 });
    Object.assign(p, { w: SIZE, h: SIZE, alpha: 1, angle: 0, fallen: false, flip: fx > 0 });
  });
  rt.sound("powerup");
}

function steer(rt, p, dt) {
  const { config } = rt;
  const dx = rt.axis(p.type + "Left", p.type + "Right");
  const dy = rt.axis(p.type + "Up", p.type + "Down");
  const length = Math.hypot(dx, dy);
  if (length) {
    p.fx = dx / length;
    p.fy = dy / length;
    p.vx += p.fx * config.accel * dt;
    p.vy += p.fy * config.accel * dt;
  }
  p.dash = Math.max(0, p.dash - dt);
  p.cool = Math.max(0, p.cool - dt);
  if (rt.pressed(p.type + "Shove") && p.cool === 0) {
    p.vx += p.fx * config.shoveSpeed;
    p.vy += p.fy * config.shoveSpeed;
    p.dash = 0.3;
    p.cool = config.shoveRecharge;
    rt.sound("jump");
    rt.burst(p.x - p.fx * 26, p.y - p.fy * 26, "#a8dcf5");
  }
  const keep = Math.exp(-config.friction * dt);
  p.vx *= keep;
  p.vy *= keep;
  if (p.fx) p.flip = p.fx > 0;
  p.angle = p.dash > 0 ? p.fx * 0.5 : length ? Math.sin(rt.time * 14) * 0.14 : 0;
}

function collide(rt, a, b) {
  const gap = rt.distance(a, b);
  if (gap >= SIZE) return;
  const nx = gap ? (b.x - a.x) / gap : 1;
  const ny = gap ? (b.y - a.y) / gap : 0;
  const closing = Math.max(0, (a.vx - b.vx) * nx + (a.vy - b.vy) * ny);
  const shoved = a.dash > 0 || b.dash > 0;
  const apart = (SIZE - gap) / 2;
  for (const [p, rival, sign] of [[a, b, -1], [b, a, 1]]) {
    const kick = closing * 0.95 + (rival.dash > 0 ? rt.config.knockback : 0);
    p.x += sign * nx * apart;
    p.y += sign * ny * apart;
    p.vx += sign * nx * kick;
    p.vy += sign * ny * kick;
    if (rival.dash > 0) rt.flash(p);
  }
  a.dash = 0;
  b.dash = 0;
  if (shoved || closing > 60) {
    const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
    rt.burst(x, y, "bump");
    rt.shake(shoved ? 0.45 : 0.15);
    if (shoved) rt.popup(x, y - 50, "Oof!", "#f28a00");
  }
}

function judge(rt, pair) {
  const { state } = rt;
  const out = pair.filter((p) => rt.distance(p, CENTRE) > state.radius);
  if (!out.length) return;
  for (const p of pair) Object.assign(p, { vx: 0, vy: 0, dash: 0 });
  for (const p of out) {
    p.fallen = true;
    rt.burst(p.x, p.y, "splash");
  }
  rt.shake(0.6);
  state.pause = PAUSE;
  if (out.length === 2) {
    state.draws += 1;
    state.banner = "Double splash! Go again";
    if (state.draws >= 3) rt.lose("Three double splashes in a row: the match is a draw.");
    return;
  }
  const seat = out[0] === pair[0] ? 2 : 1;
  const { name } = SEATS[seat - 1];
  const key = seat === 1 ? "wins1" : "wins2";
  state[key] += 1;
  state.decided += 1;
  state.draws = 0;
  state.banner = `${name} takes round ${state.round}!`;
  if (state[key] >= rt.config.winsNeeded) {
    rt.win(`${name} wins the match ${state[key]}–${Math.min(state.wins1, state.wins2)}!`, seat);
  } else {
    rt.sound("coin");
  }
}

export function update(rt, dt) {
  const { state } = rt;
  const pair = penguins(rt);
  if (state.pause > 0) {
    state.pause = Math.max(0, state.pause - dt);
    for (const p of pair) {
      if (!p.fallen) continue;
      const left = state.pause / PAUSE;
      p.alpha = left;
      p.w = p.h = SIZE * (0.4 + 0.6 * left);
      p.angle += dt * 5;
    }
    if (state.pause === 0) nextRound(rt);
    return;
  }
  state.radius = Math.max(0, state.radius - rt.config.shrinkRate * (1 + 0.15 * (state.round - 1)) * dt);
  for (const p of pair) steer(rt, p, dt);
  collide(rt, pair[0], pair[1]);
  judge(rt, pair);
}

function drawFloe(rt, g) {
  const { radius } = rt.state;
  const full = rt.config.floeRadius;
  const { x, y } = CENTRE;
  g.circle(x, y, full + 22, "#082444", { alpha: 0.7 });
  g.circle(x, y, full, null, { stroke: "#bfe6ff", lineWidth: 2, alpha: 0.2 });
  // Chips of ice are left behind as the edge melts past them.
  for (let i = 0; i < 30; i++) {
    const from = full * (0.25 + ((i * 7) % 30) / 40);
    const age = from - radius;
    if (age <= 0 || age >= 60) continue;
    const far = from + age * 0.3;
    const style = { angle: i + age * 0.03, radius: 4, alpha: 0.6 * (1 - age / 60) };
    g.rect(x + Math.cos(i * 2.4) * far, y + Math.sin(i * 2.4) * far, 22, 15, "#cdeeff", style);
  }
  if (radius < 1) return;
  g.circle(x, y, radius + 9 + Math.sin(rt.time * 2) * 3, null, { stroke: "#7fd0ff", lineWidth: 3, alpha: 0.4 });
  g.circle(x, y + 8, radius, "#6db4d9");
  g.circle(x, y, radius, "#d9f1fc", { stroke: "#ffffff", lineWidth: 4 });
  g.circle(x, y, radius * 0.84, "#e9f8ff");
  if (radius > 50) {
    g.rect(x - 30, y, 6, 52, SEATS[0].color, { alpha: 0.3, radius: 3 });
    g.rect(x + 30, y, 6, 52, SEATS[1].color, { alpha: 0.3, radius: 3 });
  }
}

export function draw(rt, g) {
  drawFloe(rt, g);
  penguins(rt).forEach((p, i) => {
    const { color, light } = SEATS[i];
    if (p.fallen) {
      const left = rt.state.pause / PAUSE;
      g.circle(p.x, p.y, 24 + (1 - left) * 50, null, { stroke: light, lineWidth: 4, alpha: left });
      return;
    }
    if (p.dash > 0) g.trail(p, 26, color);
    g.circle(p.x, p.y, 33, light, { stroke: color, lineWidth: 5 });
    const at = (ahead, side) => ({ x: p.x + p.fx * ahead - p.fy * side, y: p.y + p.fy * ahead + p.fx * side });
    g.poly([at(52, 0), at(38, 10), at(38, -10)], color);
  });
}

export function overlay(rt, g) {
  const { state } = rt;
  penguins(rt).forEach((p, i) => {
    const { color, light, keys } = SEATS[i];
    g.text(keys, i ? 700 : 20, 698, { size: 22, color: light, align: i ? "right" : "left" });
    if (p.fallen) return;
    const x = rt.clamp(p.x, 30, 690);
    const y = rt.clamp(p.y - 68, 16, 680);
    g.rect(x, y, 40, 24, color, { radius: 8 });
    g.text(`P${i + 1}`, x, y, { size: 18 });
    g.bar(p.x, p.y + 60, 52, 8, 1 - p.cool / rt.config.shoveRecharge, p.cool > 0 ? "#8fa6b8" : "#ffb703");
  });
  if (state.pause > 0 && state.banner) {
    g.rect(360, 150, 540, 76, "#06182e", { radius: 18, alpha: 0.88 });
    g.text(state.banner, 360, 150, { size: 36 });
  }
}

function keysToward(p, dx, dy, slack) {
  const hold = [];
  if (Math.abs(dx) > slack) hold.push(p.type + (dx < 0 ? "Left" : "Right"));
  if (Math.abs(dy) > slack) hold.push(p.type + (dy < 0 ? "Up" : "Down"));
  return hold;
}

export function autoplay(rt, seat) {
  const { state } = rt;
  if (state.pause > 0) return null;
  const pair = penguins(rt);
  const [me, rival] = seat === 2 ? [pair[1], pair[0]] : pair;
  const far = rt.distance(rival, CENTRE);
  const ux = far ? (rival.x - CENTRE.x) / far : 1;
  const uy = far ? (rival.y - CENTRE.y) / far : 0;
  // Aim at the rival's inner side, and never near the edge.
  const reach = Math.max(0, Math.min(far - 20, state.radius - 90));
  const dx = CENTRE.x + ux * reach - (me.x + me.vx * 0.3);
  const dy = CENTRE.y + uy * reach - (me.y + me.vy * 0.3);
  const hold = keysToward(me, dx, dy, 10);
  const gap = rt.distance(me, rival) || 1;
  // The rival dawdles, then backs away toward the water.
  if (gap < 110 || far > 150) hold.push(...keysToward(rival, ux, uy, 0.38));
  const facing = ((rival.x - me.x) * me.fx + (rival.y - me.y) * me.fy) / gap;
  const safe = rt.distance(me, CENTRE) < Math.min(far, state.radius - 170);
  if (me.cool === 0 && gap < 110 && facing > 0.92 && safe) return { hold, press: me.type + "Shove" };
  return { hold };
}
