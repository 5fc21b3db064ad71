const LANES = ["lane1", "lane2", "lane3", "lane4"];
const LANE_WIDTH = 136;
const LINE = 600;
const COUNT_IN = 3;
const HITS_PER_BONUS = 10;
const HITS_PER_LIFE = 5;
// `within` is a share of config.window.
const GRADES = [
  { name: "Perfect", within: 0.35, points: 100, color: "#ffe066" },
  { name: "Great", within: 0.65, points: 70, color: "#7df0b8" },
  { name: "Good", within: 1, points: 40, color: "#9ad4ff" },
];

const laneX = (lane) => 300 + (lane - 1.5) * LANE_WIDTH;
const laneAt = ({ x }) => Math.max(0, Math.min(3, Math.floor((x - 300) / LANE_WIDTH + 2)));
const beatSeconds = (rt) => 60 / (rt.config.tempo * rt.level.pace);
const speed = (rt) => rt.config.speed * rt.level.pace;
const lateness = (rt, note) => (note.y - LINE) / speed(rt);
const bonus = (rt) => rt.multiplier(rt.state.combo, HITS_PER_BONUS, 4);

function hertzOf(name) {
  const semitone = "C D EF G A B".indexOf(name[0]) + (name[1] === "#" ? 1 : 0) + 12 * Number(name.at(-1));
  return 440 * 2 ** ((semitone - 57) / 12);
}

export function start(rt) {
  const { melody, repeats } = rt.level;
  const steps = Array(repeats).fill(melody.split(" ")).flat();
  let [lane, last] = [rt.int(0, 3), 0];
  for (const [step, name] of steps.entries()) {
    if (name === "-") continue;
    const hertz = hertzOf(name);
    // The lanes follow the tune: right as it rises, left as it falls.
    lane = (lane + 4 + Math.sign(hertz - last) * rt.pick([1, 1, 1, 2])) % 4;
    last = hertz;
    rt.state.chart.push({ due: COUNT_IN + (step * beatSeconds(rt)) / 2, x: laneX(lane), hertz });
  }
  rt.state.length = rt.state.chart.at(-1).due + 1;
}

function judge(rt, lane, grade) {
  const { state } = rt;
  state.judged += 1;
  state.earned += grade?.points ?? 0;
  state.accuracy = state.earned / state.judged;
  state.combo = grade ? state.combo + 1 : 0;
  state.verdict = { name: grade?.name ?? "Miss", color: grade?.color ?? "#ff8080", time: rt.time };
  if (!grade) {
    state.lives -= 1;
    rt.tone(80, 0.1);
    return rt.shake(0.25);
  }
  state.score += grade.points * bonus(rt);
  if (state.combo % HITS_PER_LIFE === 0) state.lives = Math.min(rt.config.lives, state.lives + 1);
  if (state.combo % HITS_PER_BONUS === 0) rt.popup(laneX(lane), LINE - 70, `×${bonus(rt)}`, grade.color);
  rt.burst(laneX(lane), LINE, rt.colors.accents[lane]);
}

function strike(rt, lane) {
  rt.state.struck[lane] = rt.time;
  const off = (note) => Math.abs(lateness(rt, note)) / rt.config.window;
  // A press that is a little too early or late uses the note up, so that one slip costs one life.
  const near = rt.all("note").filter((note) => laneAt(note) === lane && off(note) < 2);
  const [note] = near.sort((a, b) => off(a) - off(b));
  if (!note && !rt.state.judged) return rt.sound("click"); // trying the keys before the song is free
  const grade = note && GRADES.find(({ within }) => off(note) <= within);
  if (note) rt.remove(note);
  if (grade) rt.tone(note.hertz, beatSeconds(rt) * 0.7);
  judge(rt, lane, grade);
}

export const onPress = (rt, control) => strike(rt, LANES.indexOf(control));
export const onTap = (rt, at) => strike(rt, laneAt(at));

export function update(rt) {
  const { state, level } = rt;
  while (state.chart.length && (state.chart[0].due - rt.time) * speed(rt) < LINE + 40) {
    const { due, x, hertz } = state.chart.shift();
    rt.spawn("note", { x, y: LINE - (due - rt.time) * speed(rt), vy: speed(rt), hertz });
  }
  for (const note of rt.all("note")) {
    if (lateness(rt, note) < rt.config.window * 2) continue;
    rt.remove(note);
    judge(rt, laneAt(note), null);
  }
  // A music asset would drift from the notes, so the bass is played on the game's own clock.
  const beat = Math.floor((rt.time - COUNT_IN) / beatSeconds(rt));
  const bass = level.bass.split(" ");
  if (beat !== state.beat) rt.tone(hertzOf(bass[Math.floor(Math.max(0, beat) / level.bar) % bass.length]), 0.1);
  state.beat = beat;
  if (rt.time > state.length) rt.win(state.earned === state.judged * GRADES[0].points ? "All perfect!" : "");
}

export function draw(rt, g) {
  const { surface, cell, ink, accents } = rt.colors;
  const { struck, labels, combo } = rt.state;
  g.rect(300, 360, LANE_WIDTH * 4 + 12, 720, surface, { alpha: 0.9 });
  for (const [lane, label] of labels.entries()) {
    const [x, glow] = [laneX(lane), Math.max(0, 1 - (rt.time - struck[lane]) * 5)];
    g.rect(x, 360, LANE_WIDTH - 6, 720, cell, { alpha: 0.6 });
    g.rect(x, 360, LANE_WIDTH - 6, 720, accents[lane], { alpha: glow * 0.3 });
    g.rect(x, LINE, 120 + glow * 10, 64 + glow * 10, surface, { radius: 18, stroke: accents[lane], lineWidth: 5 });
    g.text(label, x, 678, { size: 34, color: ink });
  }
  const beatLength = beatSeconds(rt) * speed(rt);
  for (let y = LINE + (((rt.time - COUNT_IN) * speed(rt)) % beatLength); y > 0; y -= beatLength) {
    if (y < LINE - 34) g.rect(300, y, LANE_WIDTH * 4, 2, ink, { alpha: 0.12 });
  }
  g.rect(300, LINE, LANE_WIDTH * 4, 4, ink, { alpha: 0.5 });
  if (combo >= 2) g.text(combo, 300, 280, { size: 110, color: ink, alpha: 0.25 });
  for (const note of rt.all("note")) {
    g.rect(note.x, note.y, 114, 58, accents[laneAt(note)], { radius: 16, stroke: "#ffffff", lineWidth: 3 });
  }
}

export function overlay(rt, g) {
  const { verdict, length } = rt.state;
  g.rect(300, 18, rt.width, 44, rt.colors.surface);
  g.bar(300, 18, 520, 16, rt.time / length, rt.colors.accents[4]);
  g.sprite("piano", 40 + (520 * rt.time) / length, 18, 30);
  const left = verdict ? 1 - (rt.time - verdict.time) * 2 : 0;
  if (left <= 0) return;
  const alpha = Math.min(1, left * 3);
  g.rect(300, 70, 200, 56, "#141a38", { radius: 28, alpha });
  g.text(verdict.name, 300, 70, { size: 30 + 8 * left, color: verdict.color, alpha });
}

export function autoplay(rt) {
  const due = rt.all("note").filter((note) => lateness(rt, note) > -0.05);
  return { press: due.map((note) => LANES[laneAt(note)]) };
}
