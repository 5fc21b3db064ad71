const FILL = { G: "#2f8f4e", Y: "#e3b92e", X: "#4a5060" };
const INK = { G: "#ffffff", Y: "#1a1a1a", X: "#e2e5ec" };
const RANK = { X: 1, Y: 2, G: 3 };

const keyRow = (letters, x, y) => [...letters].map((key, i) => ({ key, label: key.toUpperCase(), x: x + 57 * i, y, w: 52 }));
const KEYS = [
  ...keyRow("qwertyuiop", 43.5, 580),
  ...keyRow("asdfghjkl", 72, 638),
  ...keyRow("zxcvbnm", 129, 696),
  { key: "Enter", label: "Enter", x: 57, y: 696, w: 78 },
  { key: "Backspace", label: "Delete", x: 543, y: 696, w: 78 },
];

const tileX = (col) => 160 + 70 * col;
const tileY = (row) => 125 + 70 * row;
const wordsOf = (rt) => rt.level.words.filter((word) => /^[a-z]{5}$/.test(word));

function mark(word, secret) {
  const marks = ["X", "X", "X", "X", "X"];
  const unused = [...secret];
  for (let i = 0; i < 5; i++) {
    if (word[i] !== secret[i]) continue;
    marks[i] = "G";
    unused[i] = null;
  }
  for (let i = 0; i < 5; i++) {
    const at = marks[i] === "G" ? -1 : unused.indexOf(word[i]);
    if (at < 0) continue;
    marks[i] = "Y";
    unused[at] = null;
  }
  return marks.join("");
}

function refuse(rt, message) {
  rt.state.message = message;
  rt.sound("wrong");
  rt.shake(0.2);
}

function submit(rt) {
  const s = rt.state;
  const word = s.current;
  if (word.length < 5) return refuse(rt, "A guess needs five letters.");
  if (s.guesses.some((guess) => guess.word === word)) return refuse(rt, "You have already tried that word.");

  const marks = mark(word, s.secret);
  const y = tileY(s.guesses.length);
  s.guesses.push({ word, marks });
  s.current = "";
  s.message = "";
  s.triesLeft -= 1;

  let points = 0;
  for (let i = 0; i < 5; i++) {
    if (marks[i] !== "G" || s.found.includes(i)) continue;
    s.found.push(i);
    points += rt.config.greenPoints;
    rt.burst(tileX(i), y, "sparkle");
  }
  if (points === 0) rt.tone(marks === "XXXXX" ? 220 : 440, 0.15);
  if (word === s.secret) {
    s.solved = 1;
    points += rt.config.solvePoints + rt.config.sparePoints * s.triesLeft;
  }
  s.score += points;
  if (points > 0) rt.popup(525, y, "+" + points, "#7be49b");

  if (s.solved) {
    s.message = "Yes! The word is " + s.secret.toUpperCase() + ".";
    rt.win(s.message);
  } else if (s.triesLeft <= 0) {
    s.message = "The word was " + s.secret.toUpperCase() + ".";
    rt.lose(s.message);
  }
}

export function start(rt) {
  rt.state.secret = rt.pick(wordsOf(rt));
}

export function onType(rt, key) {
  const s = rt.state;
  if (s.solved || s.triesLeft <= 0) return;
  if (key === "Enter") {
    submit(rt);
  } else if (key === "Backspace") {
    s.message = "";
    if (s.current) rt.tone(260, 0.04);
    s.current = s.current.slice(0, -1);
  } else if (/^[a-z]$/.test(key)) {
    s.message = "";
    if (s.current.length >= 5) return;
    s.current += key;
    rt.sound("click");
  }
}

export function onTap(rt, at) {
  const hit = KEYS.find((k) => Math.abs(at.x - k.x) <= k.w / 2 + 2.5 && Math.abs(at.y - k.y) <= 29);
  if (hit) onType(rt, hit.key);
}

function drawMarked(g, x, y, w, h, m) {
  g.rect(x, y, w, h, FILL[m], { radius: 7 });
  const [cx, cy] = [x + w / 2 - 9, y - h / 2 + 9];
  if (m === "G") g.circle(cx, cy, 4, INK.G);
  if (m === "Y") g.circle(cx, cy, 4, null, { stroke: INK.Y, lineWidth: 2 });
}

export function draw(rt, g) {
  const s = rt.state;
  const playing = !s.solved && s.triesLeft > 0;

  for (let row = 0; row < 6; row++) {
    const guess = s.guesses[row];
    const active = playing && row === s.guesses.length;
    for (let col = 0; col < 5; col++) {
      const [x, y] = [tileX(col), tileY(row)];
      if (guess) {
        const m = guess.marks[col];
        drawMarked(g, x, y, 62, 62, m);
        g.text(guess.word[col].toUpperCase(), x, y, { size: 36, color: INK[m] });
        continue;
      }
      const cursor = active && col === s.current.length;
      const stroke = cursor ? "#ffffff" : active ? "#8d9bc0" : "#36415f";
      g.rect(x, y, 62, 62, "#141c33", { radius: 7, stroke, lineWidth: cursor ? 3 : 2 });
      if (active && s.current[col]) g.text(s.current[col].toUpperCase(), x, y, { size: 36 });
    }
  }

  if (s.message) {
    g.text(s.message, 300, 530, { size: 22, color: "#ffe9a8" });
  } else {
    for (const [m, label, x] of [["G", "Right place", 60], ["Y", "Elsewhere", 240], ["X", "Not in word", 415]]) {
      drawMarked(g, x, 530, 24, 24, m);
      g.text(label, x + 20, 530, { size: 19, color: "#cdd5ea", align: "left" });
    }
  }

  const best = {};
  for (const { word, marks } of s.guesses) {
    for (let i = 0; i < 5; i++) {
      if (RANK[marks[i]] > (RANK[best[word[i]]] || 0)) best[word[i]] = marks[i];
    }
  }
  for (const k of KEYS) {
    const m = best[k.key];
    if (m) drawMarked(g, k.x, k.y, k.w, 52, m);
    else g.rect(k.x, k.y, k.w, 52, "#d5dbea", { radius: 7 });
    g.text(k.label, k.x, k.y, { size: k.w > 52 ? 19 : 26, color: m ? INK[m] : "#141c33" });
  }
}

export function autoplay(rt) {
  const s = rt.state;
  if (s.solved || s.triesLeft <= 0) return null;
  const fits = (word) => s.guesses.every((guess) => mark(guess.word, word) === guess.marks);
  const target = (s.guesses.length < 2 && wordsOf(rt).find(fits)) || s.secret;
  if (!target.startsWith(s.current)) return { type: "Backspace" };
  return { type: s.current.length < 5 ? target[s.current.length] : "Enter" };
}

export function moves(rt) {
  const length = rt.state.current.length;
  return KEYS.filter((k) => (k.key === "Backspace" ? length > 0 : k.key === "Enter" ? length === 5 : length < 5))
    .flatMap((k) => [{ type: k.key }, { tap: { x: k.x, y: k.y } }]);
}

export function hint(rt) {
  const { current, secret } = rt.state;
  let right = 0;
  while (right < current.length && current[right] === secret[right]) right++;
  return 5 - right + (current.length - right);
}
