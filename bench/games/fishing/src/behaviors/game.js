const SURFACE = 130;
const REST = 150;
const MARGIN = 40;
const STEP = 0.05;

const toward = (from, to, most) => from + Math.max(-most, Math.min(most, to - from));
const catchable = (rt) => [...rt.all("fish"), ...rt.all("goldfish")];
const bob = (jelly, time) => jelly.lane + Math.sin(time * 2 + jelly.sway) * 12;

function wrap(rt, x) {
  const span = rt.width + MARGIN * 2;
  return ((((x + MARGIN) % span) + span) % span) - MARGIN;
}

function addFish(rt, type, fromEdge) {
  const gold = type === "goldfish";
  const dir = rt.pick([-1, 1]);
  const speed = rt.config.fishSpeed * rt.level.pace * rt.random(0.7, 1.3) * (gold ? 1.6 : 1);
  const edge = dir > 0 ? -30 : rt.width + 30;
  rt.spawn(type, {
    x: fromEdge ? edge : rt.random(30, rt.width - 30),
    y: gold ? rt.random(560, 660) : rt.random(260, 650),
    vx: dir * speed,
    flip: dir > 0,
  });
}

export function start(rt) {
  for (let i = 0; i < rt.level.fish; i++) addFish(rt, "fish", false);
  for (let i = 0; i < rt.level.gold; i++) addFish(rt, "goldfish", false);
  for (let i = 0; i < rt.level.jellies; i++) {
    const lane = 270 + (290 * i) / Math.max(1, rt.level.jellies - 1);
    const vx = rt.pick([-1, 1]) * rt.config.jellySpeed * rt.level.pace * rt.random(0.8, 1.2);
    rt.spawn("jelly", { x: rt.random(30, rt.width - 30), y: lane, lane, sway: rt.random(0, 6.28), vx, flip: vx > 0 });
  }
}

export function onTap(rt, at) {
  const s = rt.state;
  s.aimX = rt.clamp(at.x, 30, 570);
  if (s.phase === "up") return;
  s.aimY = rt.clamp(at.y, 220, 670);
  if (s.phase === "idle") rt.sound("jump");
  s.phase = "down";
}

function land(rt, hook) {
  const s = rt.state;
  hook.y = REST;
  s.phase = "idle";
  if (s.carrying <= 0) return;
  s.caught += 1;
  s.score += s.carrying;
  if (s.carryAsset === "goldfish") s.time += rt.config.goldTime;
  rt.burst(hook.x, SURFACE, "splash");
  rt.popup(hook.x, 80, "+" + s.carrying, "#ffd166");
  s.carrying = 0;
}

function sting(rt, hook, jelly) {
  const s = rt.state;
  rt.popup(rt.clamp(hook.x, 80, 520), hook.y - 30, s.carrying > 0 ? "鱼跑了！" : "被蜇了！", "#ffb3e6");
  s.lives -= 1;
  s.carrying = 0;
  s.safe = rt.config.safeTime;
  s.phase = "up";
  rt.burst(hook.x, hook.y, "zap");
  rt.flash(jelly);
  rt.shake(0.5);
}

export function update(rt, dt) {
  const s = rt.state;
  const c = rt.config;
  const boat = rt.one("boat");
  const hook = rt.one("hook");

  for (const e of [...catchable(rt), ...rt.all("jelly")]) {
    if (e.x < -MARGIN || e.x > rt.width + MARGIN) e.x = wrap(rt, e.x);
    if (e.lane) e.y = bob(e, rt.time);
  }
  if (rt.every(1.5)) {
    if (rt.all("fish").length < rt.level.fish) addFish(rt, "fish", true);
    if (rt.all("goldfish").length < rt.level.gold) addFish(rt, "goldfish", true);
  }

  if (Math.abs(s.aimX - boat.x) > 2) boat.flip = s.aimX > boat.x;
  boat.x = toward(boat.x, s.aimX, c.boatSpeed * dt);
  boat.angle = Math.sin(rt.time * 2) * 0.05;
  hook.x = boat.x;
  s.safe = Math.max(0, s.safe - dt);
  hook.alpha = s.safe > 0 && Math.floor(s.safe * 10) % 2 ? 0.3 : 1;

  if (s.phase === "down") {
    hook.y += c.dropSpeed * dt;
    if (hook.y >= s.aimY) s.phase = "up";
  } else if (s.phase === "up") {
    hook.y -= (s.carrying > 0 ? c.loadedSpeed : c.reelSpeed) * dt;
    if (hook.y <= REST) land(rt, hook);
  }

  if (s.phase !== "idle" && s.carrying === 0) {
    const fish = catchable(rt).find((f) => rt.overlaps(hook, f));
    if (fish) {
      s.carrying = fish.worth;
      s.carryAsset = fish.asset || fish.type;
      s.phase = "up";
      rt.burst(fish.x, fish.y, "#ffffff");
      rt.sound(fish.type === "goldfish" ? "powerup" : "click");
      rt.remove(fish);
    }
  }

  const jelly = s.safe === 0 && rt.all("jelly").find((j) => rt.overlaps(hook, j));
  if (jelly) sting(rt, hook, jelly);
  if (s.lives <= 0) rt.lose("被水母蜇了太多次！");
}

export function draw(rt, g) {
  const s = rt.state;
  const w = rt.width;
  for (let y = SURFACE; y < rt.height; y += 59) {
    const first = y === SURFACE;
    g.rect(w / 2, (y + rt.height) / 2, w, rt.height - y, first ? "#1487c9" : "#06285a", { alpha: first ? 0.75 : 0.11 });
  }
  for (let x = 0; x < w; x += 20) {
    const y1 = SURFACE + Math.sin(x / 30 + rt.time * 2) * 3;
    const y2 = SURFACE + Math.sin((x + 20) / 30 + rt.time * 2) * 3;
    g.line(x, y1, x + 20, y2, "#f0fbff", { lineWidth: 5 });
  }
  for (let i = 0; i < 9; i++) {
    const x = 30 + i * 68;
    const tip = { x: x + Math.sin(rt.time * 1.5 + i) * 9, y: 650 - (i % 3) * 14 };
    g.poly([{ x: x - 7, y: 695 }, tip, { x: x + 7, y: 695 }], "#2fae7d", { alpha: 0.8 });
  }
  g.rect(w / 2, 705, w, 30, "#d9bf86");
  g.sprite("🐚", 130, 702, 24);
  g.sprite("🐚", 470, 704, 20);
  for (const j of rt.all("jelly")) g.circle(j.x, j.y, 30, "#ff8ad8", { alpha: 0.25 });
  for (const f of rt.all("goldfish")) g.circle(f.x, f.y, 26, "#ffe066", { alpha: 0.2 });

  const hook = rt.one("hook");
  g.line(hook.x, 110, hook.x, hook.y - 12, "#ffffff", { lineWidth: 2 });
  if (s.phase === "down") g.circle(s.aimX, s.aimY, 14, null, { stroke: "#ffffff", lineWidth: 2, alpha: 0.7 });
  if (s.carrying > 0) {
    g.sprite(s.carryAsset, hook.x, hook.y + 28, 44, { angle: Math.PI / 2 + Math.sin(rt.time * 16) * 0.25 });
  }
}

export function overlay(rt, g) {
  const s = rt.state;
  const share = rt.clamp(s.time / rt.config.roundTime, 0, 1);
  g.bar(rt.width / 2, 20, 360, 12, share, s.time < 10 ? "#ff5d5d" : "#ffd166");
  if (rt.level.index === 0 && s.phase === "idle" && s.caught === 0) {
    g.text("点击水中，放下鱼钩", rt.width / 2, 205, { size: 24 });
  }
}

// Plays a cast forward without touching the game. Lower is better.
function cost(rt, aimX, aimY, fishes, jellies) {
  const s = rt.state;
  const c = rt.config;
  let { x, y } = rt.one("hook");
  let down = s.phase !== "up";
  let loaded = s.carrying > 0;
  let t = 0;
  let risk = 0;
  const near = (e, ey, r) => Math.abs(ey - y) < r && Math.hypot(wrap(rt, e.x + e.vx * t) - x, ey - y) < r;
  while (t < 7) {
    t += STEP;
    x = toward(x, aimX, c.boatSpeed * STEP);
    y += (down ? c.dropSpeed : -(loaded ? c.loadedSpeed : c.reelSpeed)) * STEP;
    if (down && y >= aimY) down = false;
    if (!down && y <= REST) break;
    if (!loaded && fishes.some((f) => near(f, f.y, 31))) {
      loaded = true;
      down = false;
    }
    if (t < s.safe) continue;
    for (const j of jellies) {
      const jy = j.lane ? bob(j, rt.time + t) : j.y;
      if (near(j, jy, 50)) risk += (near(j, jy, 40) ? 100 : 4) / (0.5 + t);
    }
  }
  return t + risk + (loaded ? 0 : 10);
}

export function autoplay(rt) {
  const s = rt.state;
  const hook = rt.one("hook");
  const fishes = catchable(rt);
  const jellies = rt.all("jelly");
  const idle = s.phase === "idle";
  let bestCost = idle ? 8 : cost(rt, s.aimX, s.aimY, fishes, jellies) - 0.3;
  if (!idle && bestCost < 4) return null;

  const options = [];
  if (s.phase !== "up") {
    for (const f of fishes) {
      const t = Math.max(0, f.y - 20 - hook.y) / rt.config.dropSpeed;
      const x = wrap(rt, f.x + f.vx * t);
      for (const dx of [0, -18, 18]) options.push({ x: x + dx, y: f.y + 10 });
    }
  }
  if (!idle) {
    for (let x = 30; x <= 570; x += 45) options.push({ x, y: 220 });
  }

  let best = null;
  for (const o of options) {
    const tap = { x: rt.clamp(o.x, 30, 570), y: rt.clamp(o.y, 220, 670) };
    const value = cost(rt, tap.x, tap.y, fishes, jellies);
    if (value < bestCost) {
      bestCost = value;
      best = tap;
    }
  }
  return best ? { tap: best } : null;
}

export function moves(rt) {
  const list = catchable(rt).map((f) => ({ tap: { x: rt.clamp(f.x, 30, 570), y: f.y } }));
  for (let x = 60; x <= 540; x += 120) list.push({ tap: { x, y: 660 } });
  return list;
}

export function hint(rt) {
  const hook = rt.one("hook");
  if (rt.state.carrying > 0) return hook.y - REST;
  const fish = rt.nearest(hook, "fish", "goldfish");
  return 600 + (fish ? rt.distance(hook, fish) : 600);
}
