const DIE = { x: 300, y: 330, size: 150 };
const CARD_X = { you: 155, cpu: 445 };
const CARD_Y = 110;
const TUMBLE = 0.25;
const PIPS = [
  [],
  [[0, 0]],
  [[-1, -1], [1, 1]],
  [[-1, -1], [0, 0], [1, 1]],
  [[-1, -1], [1, -1], [-1, 1], [1, 1]],
  [[-1, -1], [1, -1], [0, 0], [-1, 1], [1, 1]],
  [[-1, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [1, 1]],
];

export function start(rt) {
  rt.state.tumble = 0;
  rt.state.news = `You face ${rt.level.rival}. First to ${rt.config.target} wins, and you start.`;
}

function actor(rt) {
  return rt.state.turn === "you" ? "You" : rt.level.rival;
}

function pass(rt) {
  const s = rt.state;
  s.pot = 0;
  s.wait = 0;
  s.rolls = [];
  s.turn = s.turn === "you" ? "cpu" : "you";
}

function roll(rt) {
  const s = rt.state;
  s.die = s.queue.length ? s.queue.shift() : rt.int(1, 6);
  s.tumble = TUMBLE;
  if (s.die === 1) {
    s.news = s.pot > 0 ? `${actor(rt)} rolled a 1 and lost ${s.pot} points.` : `${actor(rt)} rolled a 1 straight away.`;
    rt.burst(DIE.x, DIE.y, "bust");
    rt.popup(DIE.x + 140, DIE.y, s.pot > 0 ? `-${s.pot}` : "Bust!", "#ff6b6b");
    if (s.turn === "you") rt.shake(0.4);
    pass(rt);
    return;
  }
  s.pot += s.die;
  s.rolls = [...s.rolls, s.die].slice(-10);
  s.news = `${actor(rt)} rolled a ${s.die}.`;
  rt.tone(300 + Math.min(s.pot, 50) * 12, 0.1);
  rt.popup(DIE.x + 140, DIE.y, `+${s.die}`, "#ffd166");
}

function hold(rt) {
  const s = rt.state;
  if (s.pot <= 0) return;
  s[s.turn] += s.pot;
  if (s.turn === "you") s.score += s.pot;
  s.news = `${actor(rt)} held and banked ${s.pot} points.`;
  rt.burst(CARD_X[s.turn], CARD_Y, "bank");
  rt.popup(CARD_X[s.turn], CARD_Y + 40, `+${s.pot}`, "#ffd166");
  pass(rt);
}

function computerHolds(rt) {
  const s = rt.state;
  const { holdAt, adaptive } = rt.level;
  if (s.cpu + s.pot >= rt.config.target) return true;
  if (!adaptive) return s.pot >= holdAt;
  if (s.you >= rt.config.target - 12) return false;
  return s.pot >= Math.max(10, holdAt + Math.round((s.you - s.cpu) / 6));
}

function act(rt, id) {
  if (rt.state.turn !== "you") return;
  if (id === "roll") roll(rt);
  else if (id === "hold") hold(rt);
}

export function onPress(rt, control) {
  act(rt, control);
}

export function onButton(rt, id) {
  act(rt, id);
}

export function update(rt, dt) {
  const s = rt.state;
  s.tumble = Math.max(0, s.tumble - dt);
  if (s.turn !== "cpu") return;
  s.wait += dt;
  if (s.wait < rt.config.cpuDelay) return;
  s.wait = 0;
  if (computerHolds(rt)) hold(rt);
  else roll(rt);
}

function drawDie(g, x, y, size, face, angle) {
  const bust = face === 1;
  g.rect(x, y, size, size, bust ? "#e5484d" : "#fffaf0", { radius: size * 0.18, angle });
  if (!face) g.text("?", x, y, { size: size * 0.55, color: "#2b2d42" });
  const gap = size * 0.26;
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  for (const [a, b] of PIPS[face] || []) {
    g.circle(
      x + (a * cos - b * sin) * gap,
      y + (a * sin + b * cos) * gap,
      size * (bust ? 0.13 : 0.09),
      bust ? "#ffffff" : "#2b2d42",
    );
  }
}

function drawCard(rt, g, side) {
  const s = rt.state;
  const { surface, cell, ink, accents } = rt.colors;
  const mine = side === "you";
  const active = s.turn === side;
  const x = CARD_X[side];
  const color = accents[mine ? 0 : 1];
  g.rect(x, CARD_Y, 270, 170, surface, { radius: 18, stroke: active ? color : cell, lineWidth: active ? 6 : 2 });
  g.sprite(mine ? "pig" : rt.level.face, x - 66, CARD_Y - 30, 68);
  g.text(mine ? "Piggy" : rt.level.rival, x - 66, CARD_Y + 24, { size: 18, color: ink });
  g.text(mine ? "You" : "Computer", x + 55, CARD_Y - 52, { size: 24, color });
  g.text(s[side], x + 55, CARD_Y + 2, { size: 56, color: ink });
  const width = 230;
  const fill = (points, paint, alpha) => {
    const w = width * Math.min(1, points / rt.config.target);
    if (w > 0) g.rect(x - width / 2 + w / 2, CARD_Y + 58, w, 16, paint, { radius: Math.min(8, w / 2), alpha });
  };
  fill(rt.config.target, cell, 1);
  if (active) fill(s[side] + s.pot, color, 0.4);
  fill(s[side], color, 1);
}

export function draw(rt, g) {
  const s = rt.state;
  const { surface, ink, accents } = rt.colors;
  const mine = s.turn === "you";
  drawCard(rt, g, "you");
  drawCard(rt, g, "cpu");
  g.text(mine ? "Your turn" : `${rt.level.rival}'s turn`, 300, 222, { size: 24, color: accents[mine ? 0 : 1] });
  const spin = (s.tumble || 0) / TUMBLE;
  g.rect(DIE.x, DIE.y + 8, DIE.size, DIE.size, "#000000", { radius: 27, alpha: 0.25 * (1 - spin) });
  drawDie(g, DIE.x, DIE.y, DIE.size * (1 - 0.25 * spin), s.die, -spin * spin * 2);
  g.rect(300, 505, 560, 130, surface, { radius: 18 });
  g.text(`Turn points: ${s.pot}`, 300, 477, { size: 34, color: ink });
  s.rolls.forEach((face, i) => drawDie(g, 300 + (i - (s.rolls.length - 1) / 2) * 50, 533, 40, face, 0));
  if (!s.rolls.length) g.text("A 1 loses the turn's points", 300, 533, { size: 20, color: ink, alpha: 0.7 });
}

export function panel(rt) {
  const s = rt.state;
  const mine = s.turn === "you";
  const wins = mine && s.you + s.pot >= rt.config.target;
  const holdLabel = wins ? "Hold and win!" : mine && s.pot > 0 ? `Hold (+${s.pot})` : "Hold";
  return {
    text: s.news || "Roll the die.",
    buttons: [
      { id: "roll", label: "Roll", icon: "🎲", disabled: !mine },
      { id: "hold", label: holdLabel, icon: "💰", disabled: !mine || s.pot <= 0 },
    ],
  };
}

export function autoplay(rt) {
  const s = rt.state;
  if (s.turn !== "you") return null;
  const target = rt.config.target;
  const bank = s.you + s.pot >= target || (s.pot >= 20 && target - s.cpu > 12);
  return { button: bank ? "hold" : "roll" };
}
