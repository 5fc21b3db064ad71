const GROWTH = 1.13;
const DOUBLE_EVERY = 10;
const BOOM = { every: 24, lasts: 10, times: 3 };
const [BUY_X, HIRE_X] = [400, 527];

const rowY = (index) => 413 + index * 98;
const laneY = (index) => 112 + index * 68;
const price = (rt, { cost }, { owned }) => rt.price({ cost, growth: GROWTH }, owned);
const booming = ({ state }, index) => state.boom === index && state.boomIn > BOOM.every - BOOM.lasts;
const dollars = (rt, amount) => `$${rt.compact(amount)}`;

function payout(rt, index) {
  const { owned } = rt.state.lines[index];
  const times = 2 ** Math.floor(owned / DOUBLE_EVERY) * (booming(rt, index) ? BOOM.times : 1);
  return rt.level.kinds[index].pays * owned * times;
}

export function start(rt) {
  // A saved game arrives with its lines already in the state.
  if (rt.state.lines.length) return;
  rt.state.lines = rt.level.kinds.map((_, index) => {
    const spots = Array.from({ length: rt.config.herd }, (_, i) => ({
      x: 90 + (480 * i) / (rt.config.herd - 1),
      y: laneY(index) + (i % 2 ? 14 : -14),
    }));
    return { owned: index ? 0 : 1, managed: false, running: false, cycle: 0, spots: rt.shuffle(spots) };
  });
}

export function update(rt, dt) {
  const { state } = rt;
  state.perSecond = 0;
  state.lines.forEach((line, index) => {
    if (!line.running && !line.managed) return;
    const [{ seconds }, pay] = [rt.level.kinds[index], payout(rt, index)];
    if (line.managed) state.perSecond += pay / seconds;
    line.cycle += dt / seconds;
    if (line.cycle < 1) return;
    Object.assign(line, { cycle: 0, running: false });
    state.money += pay;
    state.score += pay;
    const { x, y } = rt.pick(line.spots.slice(0, line.owned));
    rt.popup(Math.min(x, 540), y, dollars(rt, pay), "#ffe066");
    if (!line.managed || index > 1) rt.sound("coin");
  });
  state.boomIn -= dt;
  if (state.boomIn > 0) return;
  state.boomIn = BOOM.every;
  state.boom = rt.pick(state.lines.flatMap(({ owned }, index) => (owned ? index : [])));
  rt.tone(988, 0.25);
}

function spend(rt, amount) {
  const enough = rt.state.money >= amount;
  if (enough) rt.state.money -= amount;
  rt.sound(enough ? "powerup" : "wrong");
  return enough;
}

export function onTap(rt, at) {
  const index = rt.state.lines.findIndex((_, i) => Math.abs(at.y - rowY(i)) <= 49);
  const [line, kind] = [rt.state.lines[index], rt.level.kinds[index]];
  if (!line) return;
  if (at.x < BUY_X - 64) {
    line.running = line.owned > 0;
    rt.sound(line.owned ? "click" : "wrong");
  } else if (at.x < BUY_X + 64) {
    if (!spend(rt, price(rt, kind, line))) return;
    const { x, y } = line.spots[line.owned % line.spots.length];
    rt.burst(x, y, "#ffffff");
    line.owned += 1;
    if (line.owned === rt.config.herd) rt.state.full += 1;
    if (line.owned % DOUBLE_EVERY) return;
    rt.popup(210, rowY(index) - 10, "Profit doubled!", "#ffe066");
    rt.shake(0.3);
  } else if (line.owned && !line.managed && spend(rt, kind.manager)) {
    line.managed = true;
    rt.burst(HIRE_X, rowY(index), rt.colors.accents[1]);
  }
}

function drawButton(rt, g, x, y, label, cost, color) {
  const open = color && rt.state.money >= cost;
  const text = open ? { color: "#ffffff" } : { color: rt.colors.ink, alpha: 0.6 };
  g.rect(x, y, 118, 76, open ? color : rt.colors.cell, { radius: 12 });
  g.text(label, x, y - 16, { size: 21, ...text });
  g.text(dollars(rt, cost), x, y + 15, { size: 25, ...text });
}

function drawRow(rt, g, line, index) {
  const { surface, cell, ink, accents } = rt.colors;
  const [kind, y, boom] = [rt.level.kinds[index], rowY(index), booming(rt, index)];
  const waiting = line.owned > 0 && !line.running && !line.managed;
  g.rect(300, y, 588, 92, surface, { radius: 16 });
  g.circle(52, y, 38, waiting || boom ? accents[1] : cell);
  g.sprite(kind.asset, 52, y, 56 + (waiting ? Math.sin(rt.time * 7) * 5 : 0), { alpha: line.owned ? 1 : 0.35 });
  const count = line.owned < rt.config.herd ? `${line.owned} / ${rt.config.herd}` : `${line.owned} ✓`;
  g.text(count, 104, y - 22, { size: 23, color: ink, align: "left" });
  g.text(`+${dollars(rt, payout(rt, index) || kind.pays)}`, 328, y - 22, { size: 23, color: ink, align: "right" });
  g.bar(215, y + 17, 230, 38, line.cycle, accents[boom ? 0 : 2]);
  if (waiting || boom) g.text(waiting ? "Tap to work" : "Triple pay!", 215, y + 17, { size: 21 });
  drawButton(rt, g, BUY_X, y, "Buy", price(rt, kind, line), accents[3]);
  if (line.managed) g.sprite("manager", HIRE_X, y, 60, { angle: Math.sin(rt.time * 3 + index) * 0.1 });
  else drawButton(rt, g, HIRE_X, y, "Manager", kind.manager, line.owned > 0 && accents[4]);
}

export function draw(rt, g) {
  g.rect(300, 420, 600, 680, rt.colors.cell);
  rt.state.lines.forEach((line, index) => {
    const y = laneY(index);
    g.rect(300, y + 2, 600, 68, rt.colors.accents[2], { alpha: index % 2 ? 0.55 : 0.7 });
    if (line.managed) g.sprite("home", 32, y, 56);
    line.spots.slice(0, line.owned).forEach((spot, i) => {
      const hop = line.cycle > 0 ? Math.abs(Math.sin(rt.time * 4 + i)) * 4 : 0;
      g.sprite(rt.level.kinds[index].asset, spot.x, spot.y - hop, 38 + index * 3, { flip: i % 2 === 1 });
    });
    drawRow(rt, g, line, index);
  });
}

export const moves = (rt) =>
  rt.state.lines.flatMap((_, index) => [200, BUY_X, HIRE_X].map((x) => ({ tap: { x, y: rowY(index) } })));

export function autoplay(rt) {
  const { lines, money, full } = rt.state;
  // Two or three taps a second, as a person might.
  if (Math.round(rt.time * 10) % 4) return null;
  for (let index = lines.length - 1; index >= 0; index--) {
    const [line, kind, y] = [lines[index], rt.level.kinds[index], rowY(index)];
    const wanted = line.owned < rt.config.herd || full === lines.length;
    if (line.owned && !line.managed && money >= kind.manager) return { tap: { x: HIRE_X, y } };
    if (wanted && money >= price(rt, kind, line)) return { tap: { x: BUY_X, y } };
    if (line.owned && !line.managed && !line.running) return { tap: { x: 200, y } };
  }
  return null;
}
