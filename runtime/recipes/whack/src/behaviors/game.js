const SIZE = 104;
const REACH = 68;
const POINTS = 10;
const HITS_PER_BONUS = 8;
const POP_SECONDS = 0.12;
const GOLD = "#ffd23f";

const field = (rt) => rt.grid(3, 3, 184, { x: 300, y: 400 });
const things = (rt) => [...rt.all("target"), ...rt.all("decoy")];
const bonus = (rt) => rt.multiplier(rt.state.streak, HITS_PER_BONUS, 5);

export function start(rt) {
  const { goal, seconds, every } = rt.config;
  const targets = ((seconds - 2) * rt.level.pace) / every;
  rt.state.quota = goal || Math.floor(targets * rt.level.share);
  // A fixed goal brings enough targets to meet it.
  rt.state.gap = Math.min(every / rt.level.pace, ((seconds - 2) * 0.7) / rt.state.quota);
  rt.after(0.6, "target");
}

function appear(rt, type) {
  const { holes, rise, stay } = rt.config;
  const anywhere = () => ({ x: rt.random(70, 530), y: rise ? rt.height + SIZE / 2 : rt.random(150, 650) });
  const spots = holes ? rt.shuffle([...field(rt).cells]) : Array.from({ length: 12 }, anywhere);
  const spot = spots.find((each) => things(rt).every((thing) => rt.distance(thing, each) > SIZE * 1.2));
  if (!spot) return;
  const golden = type === "target" && rt.random() < 0.1;
  const lasts = rise ? 99 : stay / rt.level.pace;
  rt.spawn(type, { x: spot.x, y: spot.y, w: 1, h: 1, vy: -rise * rt.level.pace, golden, lasts });
  rt.tone(type === "target" ? 520 : 200, 0.05);
}

export function onTimer(rt, type) {
  appear(rt, type);
  if (type === "decoy") return;
  rt.after(rt.state.gap * rt.random(0.6, 1.4), "target");
  if (rt.random() < rt.level.decoys) rt.after(rt.random(0, rt.state.gap), "decoy");
}

export function update(rt, dt) {
  const { state } = rt;
  for (const thing of things(rt)) {
    thing.age += dt;
    const shown = rt.clamp(Math.min(thing.age, thing.lasts - thing.age) / POP_SECONDS, 0.05, 1);
    thing.w = thing.h = SIZE * shown;
    thing.angle = Math.sin(thing.age * 5 + thing.id) * 0.1;
    if (rt.config.holes) thing.y = (field(rt).at(thing)?.y ?? thing.y) + (SIZE - thing.h) / 2;
    if (thing.age < thing.lasts && thing.y > -SIZE / 2) continue;
    rt.remove(thing);
    if (thing.type === "target") state.streak = 0;
  }
  if (state.timeLeft < 5 && rt.every(1)) rt.tone(880, 0.08);
  if (state.hits >= state.quota && (rt.config.goal || state.timeLeft === 0)) rt.win();
  else if (state.timeLeft === 0) rt.lose("Time is up.");
}

export function onTap(rt, at) {
  const { state } = rt;
  const thing = rt.nearest(at, "target", "decoy");
  state.swing = { x: at.x, y: at.y, time: rt.time };
  if (!thing || rt.distance(thing, at) > REACH) {
    state.streak = 0;
    return rt.sound("click");
  }
  rt.remove(thing);
  if (thing.type === "decoy") {
    state.lives -= 1;
    state.streak = 0;
    rt.burst(thing.x, thing.y, "blast");
    rt.popup(thing.x, thing.y - 50, "Ouch!", "#ff6b6b");
    return rt.shake(0.7);
  }
  state.hits += 1;
  state.streak += 1;
  const points = POINTS * bonus(rt) * (thing.golden ? 3 : 1);
  state.score += points;
  rt.burst(thing.x, thing.y, "stars");
  rt.popup(thing.x, thing.y - 50, `+${points}`, thing.golden ? GOLD : "#ffffff");
  rt.shake(0.12);
  if (thing.golden || state.hits === state.quota) rt.sound("powerup");
}

function oval(g, x, y, width, height, color) {
  const angles = Array.from({ length: 28 }, (_, i) => (i * Math.PI) / 14);
  const points = angles.map((angle) => ({ x: x + Math.cos(angle) * width, y: y + Math.sin(angle) * height }));
  g.poly(points, color);
}

export function draw(rt, g) {
  if (rt.config.holes) {
    g.board(field(rt));
    for (const { x, y } of field(rt).cells) {
      oval(g, x, y + 44, 78, 35, "#a9764c");
      oval(g, x, y + 40, 64, 25, "#33200f");
    }
  }
  for (const { x, y, w, golden } of rt.all("target")) {
    if (golden) g.circle(x, y, w * 0.66, `${GOLD}99`, { stroke: GOLD, lineWidth: 5 });
  }
}

export function overlay(rt, g) {
  const { hits, quota, swing } = rt.state;
  g.bar(300, 30, 560, 24, hits / quota, rt.colors.accents[hits < quota ? 1 : 2]);
  if (bonus(rt) > 1) {
    g.rect(300, 78, 110, 48, rt.colors.surface, { radius: 24 });
    g.text(`×${bonus(rt)}`, 300, 78, { size: 34, color: rt.colors.ink });
  }
  const left = swing ? 1 - (rt.time - swing.time) / 0.25 : 0;
  if (left <= 0) return;
  g.circle(swing.x, swing.y, 60 - 40 * left, null, { stroke: "#ffffff", lineWidth: 6, alpha: left });
  if (rt.config.holes) g.sprite("🔨", swing.x + 34, swing.y - 26, 96, { angle: -left * 0.7 });
}

export function autoplay(rt) {
  const target = rt.all("target").find((each) => each.age > 0.4 && each.y < rt.height - 120);
  return target ? { tap: target } : null;
}
