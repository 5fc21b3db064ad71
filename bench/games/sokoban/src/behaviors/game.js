const SIZE = 8;
const TILE = 70;
const WALL = 1;
const TARGET = 2;
const STEPS = { l: [-1, 0], r: [1, 0], u: [0, -1], d: [0, 1] };
const CONTROLS = { l: "left", r: "right", u: "up", d: "down" };

const centre = (col, row) => ({ x: 75 + TILE * col, y: 125 + TILE * row });
const inside = (col, row) => col >= 0 && row >= 0 && col < SIZE && row < SIZE;
const isWall = (s, col, row) => !inside(col, row) || s.grid[row][col] === WALL;
const hasIce = (s, col, row) => inside(col, row) && s.ice[row][col] === 1;

function wedged(s, col, row) {
  return (
    s.grid[row][col] !== TARGET &&
    (isWall(s, col - 1, row) || isWall(s, col + 1, row)) &&
    (isWall(s, col, row - 1) || isWall(s, col, row + 1))
  );
}

function load(rt) {
  const s = rt.state;
  const rows = rt.level.rows;
  s.grid = rows.map((line) => [...line].map((c) => (c === "#" ? WALL : c === "T" ? TARGET : 0)));
  s.ice = rows.map((line) => [...line].map((c) => (c === "B" ? 1 : 0)));
  s.row = rows.findIndex((line) => line.includes("P"));
  s.col = rows[s.row].indexOf("P");
  s.moves = 0;
  s.path = "";
}

function sync(rt) {
  const s = rt.state;
  const penguin = rt.one("penguin");
  if (penguin) Object.assign(penguin, centre(s.col, s.row));
  s.placed = 0;
  for (let row = 0; row < SIZE; row++) {
    for (let col = 0; col < SIZE; col++) {
      if (s.grid[row][col] === TARGET && hasIce(s, col, row)) s.placed++;
    }
  }
  s.bestPlaced = Math.max(s.bestPlaced, s.placed);
  if (s.placed >= rt.level.targets && !s.solved) {
    s.solved = true;
    const extra = Math.max(0, s.moves - rt.level.solution.length);
    const points = Math.max(rt.config.minScore, rt.config.levelScore - rt.config.movePenalty * extra);
    s.score += points;
    rt.win(`Solved in ${s.moves} moves: +${points} points`);
  }
}

function step(rt, letter) {
  const s = rt.state;
  const [dx, dy] = STEPS[letter];
  const col = s.col + dx;
  const row = s.row + dy;
  const push = hasIce(s, col, row);
  if (isWall(s, col, row) || (push && (isWall(s, col + dx, row + dy) || hasIce(s, col + dx, row + dy)))) {
    rt.tone(120, 0.08);
    return;
  }
  if (push) {
    s.ice[row][col] = 0;
    s.ice[row + dy][col + dx] = 1;
    const at = centre(col + dx, row + dy);
    if (s.grid[row + dy][col + dx] === TARGET) rt.burst(at.x, at.y, "sparkle");
    else if (wedged(s, col + dx, row + dy)) rt.sound("wrong");
    else rt.tone(260, 0.08);
  } else {
    rt.tone(s.moves % 2 ? 440 : 490, 0.03);
  }
  s.col = col;
  s.row = row;
  s.moves++;
  s.path = (s.path + (push ? letter.toUpperCase() : letter)).slice(-2000);
  const penguin = rt.one("penguin");
  if (penguin && dx) penguin.flip = dx > 0;
}

function undo(rt) {
  const s = rt.state;
  if (!s.path) return;
  const last = s.path.slice(-1);
  const [dx, dy] = STEPS[last.toLowerCase()];
  if (last !== last.toLowerCase()) {
    s.ice[s.row + dy][s.col + dx] = 0;
    s.ice[s.row][s.col] = 1;
  }
  s.col -= dx;
  s.row -= dy;
  s.moves--;
  s.path = s.path.slice(0, -1);
  rt.sound("click");
}

export function start(rt) {
  rt.state.solved = false;
  load(rt);
  sync(rt);
}

export function update(rt) {
  sync(rt);
}

export function onPress(rt, control) {
  if (rt.state.solved) return;
  if (control === "undo") undo(rt);
  else if (control === "reset") {
    load(rt);
    rt.sound("jump");
  } else if (CONTROLS[control[0]] === control) step(rt, control[0]);
  sync(rt);
}

export function draw(rt, g) {
  const s = rt.state;
  let stuck = false;
  g.rect(320, 370, SIZE * TILE + 12, SIZE * TILE + 12, "#1c2a40", { radius: 14, stroke: "#7fb6d9", lineWidth: 2 });
  for (let row = 0; row < SIZE; row++) {
    for (let col = 0; col < SIZE; col++) {
      const { x, y } = centre(col, row);
      if (isWall(s, col, row)) {
        g.rect(x, y, TILE - 4, TILE - 4, "#364863", { radius: 8 });
        g.rect(x, y - 26, TILE - 12, 8, "#566d8d", { radius: 4 });
        continue;
      }
      g.rect(x, y, TILE, TILE, (col + row) % 2 ? "#eef7fc" : "#dfedf6");
      const target = s.grid[row][col] === TARGET;
      if (target) g.circle(x, y, 22, "#ffe2bd", { stroke: "#f58a1f", lineWidth: 6 });
      if (!hasIce(s, col, row)) continue;
      const dead = wedged(s, col, row);
      if (dead) stuck = true;
      const stroke = target ? "#1fa855" : dead ? "#e03838" : "#3c86bd";
      const fill = target ? "#b4eecb" : dead ? "#f8c4c4" : "#7dbde8";
      g.rect(x, y, TILE - 8, TILE - 8, fill, { radius: 10, stroke, lineWidth: target || dead ? 5 : 2 });
      g.sprite("ice", x, y, 52);
    }
  }
  const line = stuck ? "Stuck! Undo (Z) or Reset (R)" : `${rt.level.name} · Par ${rt.level.solution.length}`;
  g.text(line, 320, 680, { size: 24, color: stuck ? "#ffb0a8" : "#e6f6ff" });
}

export function autoplay(rt) {
  const done = rt.state.path.toLowerCase();
  const solution = rt.level.solution;
  if (!solution.startsWith(done)) return { press: "reset" };
  const next = solution[done.length];
  return next ? { press: CONTROLS[next] } : null;
}
