const CELL = 60;
const LOOP = 960;
const LOOP_START = -150;
const HOPS = { up: [0, -1], left: [-1, 0], right: [1, 0], down: [0, 1] };
const THEMES = [
  { water: "#2f8fd6", grass: "#5fae4e", tuft: "#4a9440", road: "#4a4e58" },
  { water: "#4a6cb3", grass: "#6d9347", tuft: "#567a39", road: "#4b4350" },
  { water: "#1b3a70", grass: "#2f6340", tuft: "#244f33", road: "#2b2e3a" },
];

const rowOf = (y) => Math.max(0, Math.min(11, Math.round((y - 30) / CELL)));
const yOf = (row) => 30 + row * CELL;
const wrap = (x) => ((((x - LOOP_START) % LOOP) + LOOP) % LOOP) + LOOP_START;

function spawnLane(rt, type, row, lane, fields) {
  const offset = rt.random(0, LOOP);
  for (let i = 0; i < lane.count; i++) {
    const x = wrap(offset + (i * LOOP) / lane.count);
    rt.spawn(type, { x, y: yOf(row), drift: lane.speed * rt.config.pace, ...fields });
  }
}

export function start(rt) {
  for (let i = 0; i < 5; i++) rt.spawn("pad", { x: 90 + i * 120, y: 30 });
  rt.level.river.forEach((lane, i) => spawnLane(rt, "log", 1 + i, lane, { w: lane.length * CELL }));
  rt.level.road.forEach((lane, i) => spawnLane(rt, "car", 6 + i, lane, { asset: lane.vehicle, flip: lane.speed > 0 }));
  if (rt.level.index > 0) {
    rt.state.lives += 1;
    rt.popup(330, 650, "+1 life", "#ffd6e0");
  }
}

export function onPress(rt, control) {
  const hop = HOPS[control];
  const frog = rt.one("frog");
  if (!hop || !frog) return;
  const y = frog.y + hop[1] * CELL;
  if (y < 30 || y > 690) return;
  frog.y = y;
  if (hop[0]) frog.x = rt.clamp(frog.x + hop[0] * CELL, 30, 630);
  rt.sound("jump");
}

function backToStart(rt, frog) {
  frog.x = 330;
  frog.y = 690;
  rt.state.clock = rt.config.crossingTime;
}

function die(rt, frog, effect, words) {
  rt.burst(rt.clamp(frog.x, 10, 650), frog.y, effect);
  rt.popup(rt.clamp(frog.x, 100, 560), Math.max(80, frog.y), words, "#ffffff");
  rt.shake(0.4);
  rt.state.lives -= 1;
  backToStart(rt, frog);
  rt.flash(frog);
}

function land(rt, frog) {
  const s = rt.state;
  const pads = rt.all("pad");
  const index = pads.findIndex((p) => Math.abs(p.x - frog.x) <= rt.config.padReach);
  const pad = pads[index];
  if (!pad || pad.filled) return die(rt, frog, "splash", pad ? "Taken!" : "Missed!");
  let points = 100 + 2 * Math.floor(s.clock);
  if (s.fly === index) {
    points += 200;
    s.fly = -1;
    rt.sound("powerup");
  }
  pad.filled = true;
  s.pads += 1;
  s.score += points;
  s.furthest = 0;
  rt.burst(pad.x, pad.y, "bloom");
  rt.popup(pad.x, 85, "+" + points, "#fff3a0");
  backToStart(rt, frog);
}

export function update(rt, dt) {
  const s = rt.state;
  for (const e of [...rt.all("car"), ...rt.all("log")]) e.x = wrap(e.x + e.drift * dt);
  if (rt.every(8) && rt.time > 1) {
    const free = rt.all("pad").flatMap((p, i) => (p.filled ? [] : [i]));
    s.fly = free.length ? rt.pick(free) : -1;
  }
  const frog = rt.one("frog");
  if (!frog) return;
  const before = s.clock;
  s.clock = Math.max(0, s.clock - dt);
  if (s.clock < 5 && Math.ceil(before) !== Math.ceil(s.clock)) rt.tone(660, 0.06);

  const row = rowOf(frog.y);
  if (row === 0) return land(rt, frog);
  if (row <= 4) {
    const log = rt.all("log").find((l) => rowOf(l.y) === row && Math.abs(frog.x - l.x) <= l.w / 2 + rt.config.grip);
    if (!log) return die(rt, frog, "splash", "Splash!");
    frog.x += log.drift * dt;
    if (frog.x < 0 || frog.x > 660) return die(rt, frog, "splash", "Swept away!");
  }
  if (rt.hits("frog", "car").length) return die(rt, frog, "splat", "Splat!");
  if (s.clock <= 0) return die(rt, frog, "splat", "Too slow!");
  if (11 - row > s.furthest) {
    s.furthest = 11 - row;
    s.score += 10;
  }
}

function drawPad(rt, g, pad, index) {
  const points = [{ x: pad.x, y: pad.y }];
  for (let i = 0; i <= 18; i++) {
    const a = -0.7 + (i / 18) * (Math.PI * 2 - 0.6);
    points.push({ x: pad.x + Math.cos(a) * 33, y: pad.y + Math.sin(a) * 26 });
  }
  g.poly(points, "#62cf63", { stroke: "#2b7d3a", lineWidth: 3 });
  if (pad.filled) {
    g.sprite("frog", pad.x, pad.y, 36);
    g.sprite("🌸", pad.x + 25, pad.y + 14, 20);
  } else if (rt.state.fly === index) {
    g.sprite("🪰", pad.x + Math.sin(rt.time * 7) * 4, pad.y + Math.cos(rt.time * 9) * 3, 30);
  }
}

export function draw(rt, g) {
  const theme = THEMES[rt.level.index % THEMES.length];
  g.rect(330, 150, 660, 300, theme.water);
  for (let row = 0; row <= 4; row++) {
    const speed = row ? rt.level.river[row - 1].speed * 0.4 : 6;
    for (let i = 0; i < 10; i++) {
      const x = wrap(i * 96 + row * 37 + rt.time * speed);
      const y = yOf(row) + (i % 2 ? 14 : -12) + Math.sin(rt.time * 2 + i) * 2;
      g.line(x - 13, y, x + 13, y, "#ffffff", { alpha: 0.22, lineWidth: 2 });
    }
  }
  g.rect(330, 510, 660, 300, theme.road);
  for (let y = 420; y <= 600; y += CELL) {
    for (let x = 30; x < 660; x += CELL) g.rect(x, y, 28, 3, "#ffffff", { alpha: 0.5 });
  }
  for (const y of [363, 657]) g.rect(330, y, 660, 3, "#f2d35b");
  for (const y of [330, 690]) {
    g.rect(330, y, 660, CELL, theme.grass);
    for (let i = 0; i < 16; i++) {
      const [x, base] = [22 + i * 41, y + ((i * 17) % 36) - 12];
      g.line(x, base, x - 4, base - 8, theme.tuft, { lineWidth: 3 });
      g.line(x, base, x + 4, base - 9, theme.tuft, { lineWidth: 3 });
    }
  }
  for (const log of rt.all("log")) {
    g.rect(log.x, log.y, log.w, log.h, "#96622f", { radius: 18, stroke: "#5c3a1a", lineWidth: 3 });
    for (let i = 0; i < log.w / 40 - 1; i++) {
      const [x, y] = [log.x - log.w / 2 + 16 + i * 38, log.y + [-11, 9, -1][i % 3]];
      g.line(x, y, x + 30, y, "#6f4520", { lineWidth: 3 });
    }
    g.rect(log.x + log.w / 2 - 13, log.y, 16, 34, "#dcb077", { radius: 8 });
  }
  rt.all("pad").forEach((pad, i) => drawPad(rt, g, pad, i));
}

export function overlay(rt, g) {
  const share = rt.clamp(rt.state.clock / rt.config.crossingTime, 0, 1);
  g.bar(560, 705, 170, 12, share, share < 0.25 ? "#ff6b6b" : "#ffe27a");
}

// Breadth-first search through time for the soonest safe landing on a free pad.
export function autoplay(rt) {
  const frog = rt.one("frog");
  const free = rt.all("pad").filter((p) => !p.filled);
  if (!frog || !free.length) return null;
  const STEP = 0.1;
  const things = [...rt.all("car"), ...rt.all("log")];
  const lanes = Array.from({ length: 12 }, (_, row) => things.filter((e) => rowOf(e.y) === row));
  const options = [["up", 0, -1], [null, 0, 0], ["left", -1, 0], ["right", 1, 0], ["down", 0, 1]];
  let front = [{ x: frog.x, row: rowOf(frog.y), first: null }];

  for (let depth = 0; depth < 100; depth++) {
    const t = depth * STEP;
    const spots = lanes.map((lane) => lane.map((e) => ({ x: wrap(e.x + e.drift * t), w: e.w, drift: e.drift })));
    const seen = new Set();
    const next = [];
    for (const node of front) {
      for (const [move, dx, dy] of options) {
        const row = node.row + dy;
        if (row > 11) continue;
        let x = dx ? Math.max(30, Math.min(630, node.x + dx * CELL)) : node.x;
        const first = depth ? node.first : move;
        if (row <= 0) {
          if (free.some((p) => Math.abs(p.x - x) <= rt.config.padReach - 5)) return first ? { press: first } : null;
          continue;
        }
        if (row <= 4) {
          const slack = move ? rt.config.grip - 7 : rt.config.grip;
          const log = spots[row].find((l) => Math.abs(l.x - x) <= l.w / 2 + slack);
          if (!log) continue;
          x += log.drift * STEP;
          if (x < 8 || x > 652) continue;
        } else if (spots[row].some((c) => Math.abs(c.x - x) < 46 || Math.abs(c.x + c.drift * STEP - x) < 46)) {
          continue;
        }
        const key = row * 100 + Math.round(x / 15);
        if (seen.has(key)) continue;
        seen.add(key);
        next.push({ x, row, first });
      }
    }
    if (!next.length) break;
    front = next;
  }
  return front[0].first ? { press: front[0].first } : null;
}

export function hint(rt) {
  const frog = rt.one("frog");
  const free = rt.all("pad").filter((p) => !p.filled);
  if (!frog || !free.length) return 0;
  return frog.y - 30 + 0.3 * Math.min(...free.map((p) => Math.abs(p.x - frog.x)));
}
