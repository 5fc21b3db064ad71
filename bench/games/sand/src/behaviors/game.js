const N = 64;
const SIZE = 10;
const EMPTY = 0;
const SAND = 1;
const WATER = 2;
const WALL = 3;
const TOOLS = [
  { id: "sand", label: "Sand", icon: "⏳", material: SAND, tone: 330 },
  { id: "water", label: "Water", icon: "💧", material: WATER, tone: 523 },
  { id: "wall", label: "Wall", icon: "🧱", material: WALL, tone: 196 },
  { id: "erase", label: "Erase", icon: "🧽", material: EMPTY, tone: 262 },
];
const BODY = ["#000000", "#e2b24f", "#2f86e0", "#788196"];
const LIGHT = ["#ff9db0", "#f9dc8c", "#8fd0ff", "#b4bccd"];

const toolOf = (id) => TOOLS.find((tool) => tool.id === id);
const current = (rt) => toolOf(rt.state.tool) || TOOLS[0];
const cellOf = (p) => ({ col: Math.floor(p.x / SIZE), row: Math.floor(p.y / SIZE) });
const onGrid = (col, row) => col >= 0 && col < N && row >= 0 && row < N;

function load(rt, shapes) {
  const cells = new Array(N * N).fill(EMPTY);
  for (const shape of shapes) {
    const { material } = toolOf(shape.material);
    for (let row = shape.row; row < shape.row + shape.h; row++) {
      for (let col = shape.col; col < shape.col + shape.w; col++) {
        if (onGrid(col, row)) cells[row * N + col] = material;
      }
    }
  }
  rt.state.cells = cells;
}

function recount(s) {
  const cells = s.cells;
  const count = [0, 0, 0, 0];
  const top = [N, N, N, N];
  for (let i = 0; i < N * N; i++) {
    const m = cells[i];
    if (m !== EMPTY && count[m]++ === 0) top[m] = Math.floor(i / N);
  }
  [, s.sand, s.water, s.walls] = count;
  [, s.sandTop, s.waterTop, s.wallTop] = top;
}

function dab(rt, col, row) {
  const s = rt.state;
  const { material } = current(rt);
  const loose = material === SAND || material === WATER;
  for (let dy = -s.brush; dy <= s.brush; dy++) {
    for (let dx = -s.brush; dx <= s.brush; dx++) {
      if (dx * dx + dy * dy > s.brush * s.brush || !onGrid(col + dx, row + dy)) continue;
      const i = (row + dy) * N + col + dx;
      if (s.cells[i] === material || (loose && s.cells[i] !== EMPTY)) continue;
      s.cells[i] = material;
      s.painted++;
    }
  }
}

function paint(rt) {
  const s = rt.state;
  if (!rt.pointer.down) {
    s.last = null;
    return;
  }
  const to = cellOf(rt.pointer);
  const from = s.last || to;
  const steps = rt.clamp(Math.max(Math.abs(to.col - from.col), Math.abs(to.row - from.row)), 1, 256);
  const before = s.painted;
  for (let k = 1; k <= steps; k++) {
    const t = k / steps;
    dab(rt, Math.round(from.col + (to.col - from.col) * t), Math.round(from.row + (to.row - from.row) * t));
  }
  if (s.painted > before && (!s.last || rt.every(0.2))) rt.tone(current(rt).tone, 0.04);
  s.last = to;
}

// Where the particle at i goes this step, or -1 if it stays.
function target(rt, cells, moved, i, spread) {
  const m = cells[i];
  const col = i % N;
  const above = i < N * (N - 1);
  const sinks = m === SAND;
  if (above) {
    const below = cells[i + N];
    if (below === EMPTY || (sinks && below === WATER && !moved[i + N])) return i + N;
  }
  let left = false;
  let right = false;
  if (above) {
    left = col > 0 && slides(cells, moved, i - 1, sinks);
    right = col < N - 1 && slides(cells, moved, i + 1, sinks);
  }
  if (left || right) return i + N + side(rt, left, right);
  if (sinks) return -1;
  left = col > 0 && cells[i - 1] === EMPTY;
  right = col < N - 1 && cells[i + 1] === EMPTY;
  if (!left && !right) return -1;
  const d = side(rt, left, right);
  let to = i;
  for (let k = 1; k <= spread; k++) {
    const c = col + d * k;
    if (c < 0 || c >= N || cells[to + d] !== EMPTY) break;
    to += d;
    if (above && cells[to + N] === EMPTY) break;
  }
  return to;
}

function slides(cells, moved, beside, sinks) {
  if (cells[beside] === WALL) return false;
  const m = cells[beside + N];
  return m === EMPTY || (sinks && m === WATER && !moved[beside + N]);
}

function side(rt, left, right) {
  if (left && right) return rt.random() < 0.5 ? -1 : 1;
  return left ? -1 : 1;
}

function flow(rt) {
  const s = rt.state;
  const cells = s.cells;
  const moved = new Uint8Array(N * N);
  const spread = Math.round(rt.config.waterSpread);
  const reverse = (s.reverse = !s.reverse);
  for (let row = N - 1; row >= 0; row--) {
    for (let k = 0; k < N; k++) {
      const i = row * N + (reverse ? N - 1 - k : k);
      const m = cells[i];
      if (m === EMPTY || m === WALL || moved[i]) continue;
      const to = target(rt, cells, moved, i, spread);
      if (to < 0) continue;
      cells[i] = cells[to];
      cells[to] = m;
      moved[to] = 1;
      if (cells[i] !== EMPTY) moved[i] = 1;
    }
  }
}

export function start(rt) {
  rt.state.last = null;
  rt.state.reverse = false;
  load(rt, rt.level.shapes);
  recount(rt.state);
}

export function update(rt) {
  paint(rt);
  flow(rt);
  recount(rt.state);
}

export function onTap(rt, at) {
  const { col, row } = cellOf(at);
  dab(rt, col, row);
}

export function onButton(rt, id) {
  const s = rt.state;
  if (toolOf(id)) s.tool = id;
  else if (id === "brush") s.brush = s.brush >= 4 ? 1 : s.brush * 2;
  else if (id === "clear") load(rt, []);
  else if (id === "reset") load(rt, rt.level.shapes);
  else return;
  rt.sound(id === "clear" || id === "reset" ? "powerup" : "click");
}

export function panel(rt) {
  const s = rt.state;
  const size = s.brush === 1 ? "small" : s.brush === 2 ? "medium" : "large";
  return {
    buttons: [
      ...TOOLS.map(({ id, label, icon }) => ({ id, icon, label: s.tool === id ? label + " ✓" : label })),
      { id: "brush", label: "Brush: " + size, icon: "🖌️" },
      { id: "clear", label: "Clear", icon: "🗑️" },
      { id: "reset", label: "Reset", icon: "🔄" },
    ],
  };
}

export function draw(rt, g) {
  const cells = rt.state.cells;
  g.rect(rt.width / 2, rt.height / 2, rt.width, rt.height, "#0b1020", { alpha: 0.85 });
  // A cell's look is its material, plus 4 if it is a top surface.
  const look = (i) => (cells[i] === EMPTY ? 0 : cells[i] + (i >= N && cells[i - N] !== cells[i] ? 4 : 0));
  for (let row = 0; row < N; row++) {
    for (let col = 0; col < N; ) {
      const kind = look(row * N + col);
      let end = col + 1;
      while (end < N && look(row * N + end) === kind) end++;
      if (kind) {
        const color = kind > 4 ? LIGHT[kind - 4] : BODY[kind];
        g.rect(((col + end) / 2) * SIZE, (row + 0.5) * SIZE, (end - col) * SIZE + 1, SIZE + 1, color);
      }
      col = end;
    }
  }
}

export function overlay(rt, g) {
  const s = rt.state;
  const ring = { stroke: LIGHT[current(rt).material], lineWidth: 2, alpha: 0.8 };
  g.circle(rt.pointer.x, rt.pointer.y, (s.brush + 0.5) * SIZE, null, ring);
  if (s.painted === 0) g.text("Hold and drag to paint", 320, 40, { size: 28 });
}

export function autoplay(rt) {
  const round = Math.floor(rt.time / 2);
  const phase = (rt.time % 2) / 2;
  if (rt.state.sand + rt.state.water + rt.state.walls > 2400) return { button: "reset" };
  const tool = TOOLS[round % 3].id;
  if (rt.state.tool !== tool) return { button: tool };
  const x = 60 + ((round * 170) % 400) + phase * 120;
  const y = tool === "wall" ? 340 + phase * 60 : 80;
  return { pointer: { x, y, down: phase > 0.15 && phase < 0.8 } };
}
