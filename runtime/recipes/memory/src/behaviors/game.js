const FACES = Array.from({ length: 12 }, (_, index) => `face${index + 1}`);
const POINTS = 20;
const FLIP_SECONDS = 0.22;
const LOOK_SECONDS = 1.1;

const unmatched = (rt) => rt.all("card").filter((card) => !card.matched);
const turnedUp = (rt) => unmatched(rt).filter((card) => card.up);

export function start(rt) {
  const { cols, rows } = rt.level;
  const size = Math.floor(Math.min(576 / cols, 620 / rows, 170));
  const kinds = rt.shuffle([...FACES]);
  rt.state.pairs = (cols * rows) / 2;
  const faces = Array.from({ length: rt.state.pairs }, (_, index) => kinds[index % kinds.length]);
  const deck = rt.shuffle([...faces, ...faces]);
  for (const { x, y, index } of rt.grid(cols, rows, size, { x: 300, y: 396 }).cells) {
    rt.spawn("card", { x, y, w: size - 12, h: size - 12, face: deck[index] });
  }
}

function turnBack(rt) {
  for (const card of turnedUp(rt)) card.up = false;
}

export function onTap(rt, at) {
  const card = rt.at(at.x, at.y, "card");
  if (!card || card.matched || rt.state.misses <= 0) return;
  // A quick player need not wait for a missed pair to turn back.
  if (turnedUp(rt).length === 2) turnBack(rt);
  if (card.up) return;
  const [first] = turnedUp(rt);
  card.up = true;
  rt.state.peekUntil = 0;
  rt.sound("click");
  if (first?.face === card.face) match(rt, first, card);
  else if (first) miss(rt);
}

function match(rt, first, second) {
  const { state } = rt;
  state.found += 1;
  state.streak += 1;
  state.score += POINTS * state.streak;
  if (!state.album.includes(first.face)) state.album.push(first.face);
  for (const card of [first, second]) {
    card.matched = true;
    rt.burst(card.x, card.y, "sparkle");
  }
  rt.popup(second.x, second.y - 30, `+${POINTS * state.streak}`, "#ffe066");
  rt.tone(440 + 70 * state.streak, 0.15);
  if (state.found === state.pairs) rt.after(0.7, "cleared");
}

function miss(rt) {
  rt.state.streak = 0;
  rt.state.misses -= 1;
  rt.state.backAt = rt.time + LOOK_SECONDS;
  rt.tone(180, 0.15);
  if (rt.state.misses > 0) return;
  rt.shake(0.4);
  rt.after(LOOK_SECONDS, "spent");
}

export function onTimer(rt, name) {
  if (name === "cleared") rt.win();
  else rt.lose("Too many misses.");
}

export function update(rt, dt) {
  if (rt.time > rt.state.backAt && turnedUp(rt).length === 2) turnBack(rt);
  for (const card of rt.all("card")) {
    const shown = card.up || rt.time < rt.state.peekUntil;
    card.turn = rt.clamp(card.turn + (shown ? dt : -dt) / FLIP_SECONDS, 0, 1);
  }
}

function drawCard(rt, g, { x, y, w, h, turn, face, matched }) {
  const { surface, cell, accents } = rt.colors;
  const squeeze = Math.abs(Math.cos(turn * Math.PI));
  const [width, top] = [w * squeeze, y - (1 - squeeze) * 10];
  g.rect(x, y + 5, width, h, "#00000038", { radius: 16 });
  if (turn > 0.5) {
    g.rect(x, top, width, h, matched ? cell : surface, { radius: 16, stroke: accents[matched ? 2 : 1], lineWidth: 5 });
    g.sprite(face, x, top, width * 0.72);
  } else {
    g.rect(x, top, width, h, accents[4], { radius: 16, stroke: surface, lineWidth: 4 });
    g.rect(x, top, width * 0.78, h * 0.78, "#ffffff22", { radius: 10, stroke: "#ffffff66", lineWidth: 2 });
    g.text("?", x, top, { size: 1 + width * 0.42 });
  }
}

export function draw(rt, g) {
  g.rect(300, 42, 572, 58, rt.colors.surface, { radius: 29 });
  for (const [index, face] of FACES.entries()) {
    g.sprite(face, 52 + index * 45, 42, 40, { alpha: rt.state.album.includes(face) ? 1 : 0.25 });
  }
  for (const card of rt.all("card")) drawCard(rt, g, card);
}

export const moves = (rt) => unmatched(rt).map((card) => ({ tap: card }));

export function autoplay(rt) {
  if (rt.all("card").some((card) => card.up && card.turn < 1)) return null;
  const [first] = turnedUp(rt);
  const card = unmatched(rt).find((each) => !each.up && (!first || each.face === first.face));
  return card ? { tap: card } : null;
}
