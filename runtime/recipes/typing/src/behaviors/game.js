const GROUND = 520;
const LETTER = 24;
const POINTS = 10;
const WORDS_PER_BONUS = 5;

const bonus = (rt) => rt.multiplier(rt.state.streak, WORDS_PER_BONUS, 5);
const labelWidth = (word) => word.length * LETTER + 24;
const lowestFirst = (rt) => [...rt.all("enemy")].sort((a, b) => b.y - a.y);
const begun = (rt) => rt.all("enemy").find((enemy) => enemy.typed > 0);

function send(rt) {
  const { state, level, config } = rt;
  if (!state.deck.length) state.deck = rt.shuffle((state.words ?? level.words).split(" "));
  // No two words in the air start alike, so the first letter always picks the one that was meant.
  const word = state.deck.pop();
  if (rt.all("enemy").some((enemy) => enemy.word[0] === word[0])) return;
  const margin = labelWidth(word) / 2 + 12;
  rt.spawn("enemy", { x: rt.random(margin, rt.width - margin), y: -10, vy: config.speed * level.pace, word });
  state.wait = config.every / level.pace;
}

export function update(rt, dt) {
  const { state } = rt;
  const enemies = rt.all("enemy");
  // A quick typist is not kept waiting.
  state.wait -= enemies.length ? dt : dt * 6;
  if (enemies.length) state.busy += dt;
  if (state.wait <= 0 && state.done + enemies.length < rt.config.words) send(rt);
  for (const enemy of lowestFirst(rt)) {
    enemy.angle = Math.sin(rt.time * 2 + enemy.id) * 0.15;
    if (enemy.y + 66 < GROUND) continue;
    rt.remove(enemy);
    state.lives -= 1;
    state.streak = 0;
    rt.burst(enemy.x, GROUND, "crash");
    rt.flash(rt.one("hero"));
    rt.shake(0.7);
  }
}

export function onType(rt, key) {
  const { state } = rt;
  const current = begun(rt);
  if (key === "Backspace" && current) current.typed = 0;
  if (!/^[a-z0-9]$/.test(key) || !rt.all("enemy").length) return; // a space after a word is habit, not a slip
  const enemy = current ?? lowestFirst(rt).find(({ word }) => word[0] === key);
  state.keys += 1;
  if (enemy?.word[enemy.typed] !== key) {
    state.streak = 0;
    state.slipAt = rt.time;
    return rt.sound("wrong");
  }
  enemy.typed += 1;
  state.right += 1;
  state.beam = { x: enemy.x, y: enemy.y, time: rt.time };
  rt.flash(enemy);
  rt.tone(392 * 2 ** (enemy.typed / 6), 0.06);
  if (enemy.typed < enemy.word.length) return;
  rt.remove(enemy);
  state.done += 1;
  state.streak += 1;
  const points = POINTS * enemy.word.length * bonus(rt);
  state.score += points;
  rt.burst(enemy.x, enemy.y, "zap");
  rt.popup(enemy.x, enemy.y + 40, bonus(rt) > 1 ? `+${points} ×${bonus(rt)}` : `+${points}`, "#ffe066");
}

function drawStat(rt, g, x, label, value) {
  g.text(value, x, GROUND + 46, { size: 36, color: rt.colors.ink });
  g.text(label, x, GROUND + 86, { size: 22, color: rt.colors.ink, alpha: 0.75 });
}

export function draw(rt, g) {
  const { beam, right, keys, busy } = rt.state;
  const { surface, cell, accents } = rt.colors;
  const hero = rt.one("hero");
  g.rect(300, GROUND + 70, 640, 140, surface);
  g.rect(300, GROUND, 640, 6, accents[0]);
  g.circle(hero.x, hero.y, 50, cell);
  drawStat(rt, g, 120, "Words a minute", Math.round(right / 5 / (Math.max(busy, 2) / 60)));
  drawStat(rt, g, 480, "Accuracy", `${keys ? Math.round((100 * right) / keys) : 100}%`);
  const alpha = beam ? 1 - (rt.time - beam.time) / 0.18 : 0;
  if (alpha > 0) g.line(hero.x, hero.y, beam.x, beam.y, accents[1], { lineWidth: 7, alpha });
}

export function overlay(rt, g) {
  const { surface, cell, ink, accents } = rt.colors;
  const slipped = rt.time - rt.state.slipAt < 0.25;
  for (const { x, y, word, typed } of rt.all("enemy")) {
    const stroke = slipped || y > GROUND - 170 ? accents[0] : typed ? accents[1] : cell;
    g.rect(x, y + 48, labelWidth(word), 46, surface, { radius: 14, stroke, lineWidth: 4 });
    for (const [index, letter] of [...word].entries()) {
      const at = x + (index - (word.length - 1) / 2) * LETTER;
      g.text(letter.toUpperCase(), at, y + 48, { size: 28, color: ink, alpha: index < typed ? 0.25 : 1 });
      if (typed && index === typed) g.rect(at, y + 65, LETTER - 4, 4, accents[1]);
    }
  }
}

export function autoplay(rt) {
  const enemy = begun(rt) ?? lowestFirst(rt)[0];
  return enemy ? { type: enemy.word[enemy.typed] } : null;
}
