import { QUESTIONS } from "./questions.js";

const POINTS = 50;
const MAX_BONUS = 5;
const BUTTONS = [0, 1, 2, 3].map((index) => ({ x: 300, y: 408 + index * 86, w: 560, h: 74 }));

const bonus = (rt) => rt.multiplier(rt.state.streak, 1, MAX_BONUS);

export function start(rt) {
  const ranks = [...QUESTIONS.keys()].slice(rt.level.from, rt.level.to);
  rt.state.deck = rt.shuffle(ranks).slice(0, rt.config.questions);
  rt.state.deck.sort((a, b) => a - b);
  ask(rt);
}

/** A sum in the shape of a row of QUESTIONS, with larger numbers at a higher rank. */
function makeSum(rt, rank) {
  const [a, b] = [rt.int(2 + rank, 9 + rank * 2), rt.int(2 + rank, 9 + rank * 2)];
  const [c, d] = [rt.int(2, 5 + (rank >> 2)), rt.int(2 + (rank >> 3), 5 + (rank >> 2))];
  const [text, answer] = rt.pick([
    [`${a} + ${b}`, a + b],
    [`${a + b} − ${b}`, a],
    [`${c} × ${d}`, c * d],
    [`${c * d} ÷ ${d}`, c],
  ]);
  const wrong = [-10, -3, -2, -1, 1, 2, 3, 10].map((error) => answer + error).filter((each) => each > 0);
  return ["🧮", `${text} = ?`, answer, ...rt.shuffle(wrong).slice(0, 3)];
}

function ask(rt) {
  const { state } = rt;
  const rank = state.deck[state.asked++];
  const [icon, text, ...given] = rt.config.arithmetic ? makeSum(rt, rank) : QUESTIONS[rank];
  const answers = rt.shuffle([...given]);
  state.question = { icon, text, answers, right: answers.indexOf(given[0]), at: rt.time };
  state.picked = null;
}

const timeShare = (rt) => 1 - (rt.time - rt.state.question.at) / rt.config.seconds;

/** `index` is -1 when the time ran out. */
function answer(rt, index) {
  const { state } = rt;
  state.picked = index;
  if (index === state.question.right) {
    const points = Math.round(POINTS * (1 + timeShare(rt))) * bonus(rt);
    state.score += points;
    state.correct += 1;
    state.streak += 1;
    rt.burst(300, BUTTONS[index].y, "sparkle");
    rt.popup(480, BUTTONS[index].y - 20, `+${points}`, "#ffe066");
    rt.after(1, "next");
  } else {
    state.streak = 0;
    state.lives -= 1;
    rt.sound("wrong");
    rt.shake(0.3);
    rt.after(2.2, "next");
  }
}

export function onTap(rt, at) {
  const index = BUTTONS.findIndex((button) => rt.inside(at, button));
  if (index >= 0 && rt.state.picked === null) answer(rt, index);
}

export function update(rt) {
  if (rt.state.picked !== null) return;
  if (timeShare(rt) <= 0) answer(rt, -1);
  else if (timeShare(rt) < 0.25 && rt.every(1)) rt.tone(880, 0.05);
}

// The verdict waits for this timer, so that the last right answer is always shown.
export function onTimer(rt) {
  const { lives, asked, deck, correct } = rt.state;
  if (lives <= 0) rt.lose("Out of lives.");
  else if (asked < deck.length) ask(rt);
  else if (correct * 2 >= asked) rt.win();
  else rt.lose("Fewer than half were right.");
}

export function draw(rt, g) {
  const { question, picked, streak } = rt.state;
  const { surface, cell, ink, accents } = rt.colors;
  g.rect(300, 194, 560, 320, "#00000030", { radius: 26 });
  g.rect(300, 188, 560, 320, surface, { radius: 26 });
  g.sprite(question.icon, 300, 92 + Math.sin(rt.time * 3) * 4, 88);
  if (streak) g.sprite("🔥", 490, 70, 40);
  if (streak) g.text(`×${bonus(rt)}`, 536, 72, { size: 30, color: ink });
  g.text(question.text, 300, 212, { size: rt.config.arithmetic ? 60 : 32, color: ink, width: 510 });
  const verdict = picked === question.right ? "Correct!" : picked < 0 ? "Time is up." : "Not quite.";
  if (picked === null) g.bar(300, 312, 500, 18, timeShare(rt), accents[timeShare(rt) < 0.25 ? 0 : 3]);
  else g.text(verdict, 300, 310, { size: 28, color: ink });
  for (const [index, { x, y, w, h }] of BUTTONS.entries()) {
    const right = picked !== null && index === question.right;
    // Green and red mean right and wrong in any theme.
    const mark = right ? "#1f9d5b" : index === picked ? "#d64545" : null;
    const alpha = picked !== null && !mark ? 0.5 : rt.clamp((rt.time - question.at) * 6 + 1 - index * 0.25, 0, 1);
    g.rect(x, y + 5, w, h, "#00000030", { radius: 20, alpha });
    g.rect(x, y, w, h, mark ?? surface, { radius: 20, alpha });
    g.circle(62, y, 25, cell, { alpha });
    g.text(mark ? (right ? "✓" : "✕") : "ABCD"[index], 62, y, { size: 26, color: ink, alpha });
    g.text(question.answers[index], x, y, { size: 30, color: mark ? "#ffffff" : ink, alpha });
  }
}

export const moves = (rt) => (rt.state.picked === null ? BUTTONS.map((button) => ({ tap: button })) : []);

export const autoplay = (rt) => (rt.time - rt.state.question.at > 0.6 && moves(rt)[rt.state.question.right]) || null;
