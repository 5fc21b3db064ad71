const FRENZY = { seconds: 7, times: 3 };
const JACKPOT_SECONDS = 12;
const SIZE = 220;
const RINGS = [
  { id: "helper", radius: 140, size: 36, speed: 0.3 },
  { id: "machine", radius: 182, size: 42, speed: -0.18 },
  { id: "factory", radius: 226, size: 46, speed: 0.1 },
];
const RING_PLACES = 18;

const boost = (rt) => (rt.state.frenzy > 0 ? FRENZY.times : 1);
const tapValue = ({ state }) => Math.round(state.perTap + state.perSecond * state.tapShare);
const around = ({ x, y }, angle, radius) => ({ x: x + Math.cos(angle) * radius, y: y + Math.sin(angle) * radius });

function earn(rt, amount) {
  rt.state.money += amount;
  rt.state.score += amount;
}

export function update(rt, dt) {
  const { state } = rt;
  earn(rt, state.perSecond * boost(rt) * dt);
  state.frenzy = Math.max(0, state.frenzy - dt);
  const thing = rt.one("thing");
  thing.w += (SIZE - thing.w) * 12 * dt;
  thing.h = thing.w;
  thing.angle = Math.sin(rt.time * boost(rt) * 1.5) * 0.08;
  state.luckyIn -= dt;
  if (state.luckyIn > 0) return;
  state.luckyIn = rt.config.luckyEvery * rt.random(0.7, 1.3);
  // It rises beside the big thing, so that busy tapping does not catch it by accident.
  rt.spawn("lucky", { x: rt.pick([70, rt.width - 70]), y: rt.height + 30, vy: -110, life: 6.2 });
  rt.tone(1320, 0.2);
}

function catchLucky(rt, lucky) {
  rt.remove(lucky);
  rt.burst(lucky.x, lucky.y, "sparkle");
  rt.shake(0.4);
  if (rt.random() < 0.5) {
    rt.state.frenzy = FRENZY.seconds;
    return;
  }
  const prize = Math.round((rt.state.perSecond + 3 * tapValue(rt)) * JACKPOT_SECONDS);
  earn(rt, prize);
  rt.popup(rt.width / 2, 140, "Jackpot!", "#ffe066");
  rt.popup(rt.width / 2, 176, `+${prize}`, "#ffe066");
}

export function onTap(rt, at) {
  const [thing, lucky] = [rt.one("thing"), rt.nearest(at, "lucky")];
  if (lucky && rt.distance(at, lucky) < lucky.w) catchLucky(rt, lucky);
  else if (rt.distance(at, thing) < SIZE * 0.6) {
    const amount = tapValue(rt) * boost(rt);
    earn(rt, amount);
    thing.w = SIZE * 0.86;
    rt.popup(at.x + rt.random(-40, 40), at.y - 30, `+${amount}`);
    rt.burst(at.x, at.y, rt.pick(rt.colors.accents));
    rt.tone(rt.pick([523, 587, 659, 784, 880]), 0.05);
  }
}

export function onButton(rt) {
  rt.flash(rt.one("thing"));
  rt.one("thing").w = SIZE * 1.15;
}

export function draw(rt, g) {
  const { state, colors, time } = rt;
  const thing = rt.one("thing");
  for (let i = 0; i < 12; i++) {
    const angle = (i * Math.PI) / 6 + time * 0.1 * boost(rt);
    const ray = [thing, around(thing, angle, 480), around(thing, angle + 0.26, 480)];
    if (state.frenzy > 0) g.poly(ray, colors.accents[i % 6], { alpha: 0.45 });
    else g.poly(ray, "#ffffff", { alpha: 0.1 });
  }
  // The shower thickens as the income grows.
  for (let i = 0; i < 3 * Math.log(1 + state.perSecond); i++) {
    const y = ((time * (60 + (i % 5) * 18) + i * 97) % (rt.height + 60)) - 30;
    g.sprite("thing", (i * 227 + 40) % rt.width, y, 30, { alpha: 0.35, angle: time + i });
  }
  g.circle(thing.x, thing.y, SIZE * 0.55, "#ffffff", { alpha: 0.25 });
  for (const { id, radius, size, speed } of RINGS) {
    for (let i = 0; i < Math.min(state[id], RING_PLACES); i++) {
      const at = around(thing, (i * 2 * Math.PI) / RING_PLACES + time * speed, radius + Math.sin(time * 5 + i) * 3);
      g.sprite(id, at.x, at.y, size);
    }
  }
  for (const { x, y } of rt.all("lucky")) g.circle(x, y, 50 + Math.sin(time * 8) * 6, "#ffffff", { alpha: 0.45 });
}

export function overlay(rt, g) {
  const { score, frenzy } = rt.state;
  // Income multiplies, so a bar in plain proportion would sit empty for most of the game.
  g.bar(rt.width / 2, 26, 500, 22, Math.cbrt(score / rt.config.goal), rt.colors.accents[1]);
  g.sprite("🏆", 566, 26, 38);
  g.sprite("thing", 32, 26, 32);
  if (frenzy <= 0) return;
  g.rect(rt.width / 2, rt.height - 42, 540, 72, "#0b0d18b0", { radius: 18 });
  g.text("Frenzy! Everything pays triple", rt.width / 2, rt.height - 54, { size: 28, color: "#ffe066" });
  g.bar(rt.width / 2, rt.height - 20, 300, 16, frenzy / FRENZY.seconds, rt.colors.accents[0]);
}

export function autoplay(rt) {
  const { state } = rt;
  const lucky = rt.all("lucky").find(({ y }) => y < rt.height - 150);
  if (lucky) return { tap: lucky };
  const price = (ware) => rt.price(ware, state[ware.id]);
  const gain = ({ add }) => (add.perSecond ?? 0) + 5 * ((add.perTap ?? 0) + (add.tapShare ?? 0) * state.perSecond);
  const income = state.perSecond + 5 * tapValue(rt);
  const payback = (ware) => price(ware) / income + price(ware) / gain(ware);
  const wares = rt.level.shop.filter(({ id, most = Infinity }) => state[id] < most);
  const best = wares.reduce((a, b) => (payback(b) < payback(a) ? b : a));
  if (state.money >= price(best)) return { button: best.id };
  // Five taps a second, as a person might.
  return Math.round(rt.time * 10) % 2 ? null : { tap: rt.one("thing") };
}
