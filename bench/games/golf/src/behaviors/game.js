const RADIUS = 9;
const TILE = 40;
const HALF = 20;
const MIN_PULL = 10;
const MAX_PULL = 150;
const CUP_RANGE = 15;
const SUBSTEPS = 4;

const resting = (ball) => ball.dx === 0 && ball.dy === 0;
const bucket = (x, y) => Math.floor(y / TILE) * 64 + Math.floor(x / TILE);
const inside = (p, tile) => Math.abs(p.x - tile.x) <= HALF && Math.abs(p.y - tile.y) <= HALF;
const canPutt = (rt, ball) => !!ball && !rt.state.done && resting(ball) && rt.state.strokes < rt.state.limit;

// The tiles as they stand now, filed by where they can touch the ball.
function survey(rt) {
  const near = new Map();
  const reach = HALF + RADIUS;
  for (const type of ["wall", "sand", "water"]) {
    for (const e of rt.all(type)) {
      const tile = { type, x: e.x, y: e.y };
      for (let r = Math.floor((e.y - reach) / TILE); r <= Math.floor((e.y + reach) / TILE); r++) {
        for (let c = Math.floor((e.x - reach) / TILE); c <= Math.floor((e.x + reach) / TILE); c++) {
          const key = r * 64 + c;
          if (!near.has(key)) near.set(key, []);
          near.get(key).push(tile);
        }
      }
    }
  }
  const cup = rt.one("cup");
  return { near, cup: cup && { x: cup.x, y: cup.y }, config: { ...rt.config }, width: rt.width, height: rt.height };
}

function reflect(b, nx, ny, bounce) {
  const along = b.dx * nx + b.dy * ny;
  if (along >= 0) return false;
  b.dx -= (1 + bounce) * along * nx;
  b.dy -= (1 + bounce) * along * ny;
  return true;
}

// One substep. Returns "water", "cup", "bump", "sand" or "".
function step(course, b, dt) {
  const { config, cup } = course;
  b.x += b.dx * dt;
  b.y += b.dy * dt;
  let sand = false;
  let bump = false;
  let best = RADIUS * RADIUS;
  let ox = 0;
  let oy = 0;
  for (const tile of course.near.get(bucket(b.x, b.y)) || []) {
    if (tile.type === "wall") {
      const x = b.x - Math.max(tile.x - HALF, Math.min(tile.x + HALF, b.x));
      const y = b.y - Math.max(tile.y - HALF, Math.min(tile.y + HALF, b.y));
      if (x * x + y * y < best) {
        best = x * x + y * y;
        ox = x;
        oy = y;
      }
    } else if (inside(b, tile)) {
      if (tile.type === "water") return "water";
      sand = true;
    }
  }
  if (ox || oy) {
    const d = Math.sqrt(best);
    b.x += (ox / d) * (RADIUS - d);
    b.y += (oy / d) * (RADIUS - d);
    bump = reflect(b, ox / d, oy / d, config.bounce);
  }
  if (b.x < RADIUS) bump = reflect(b, 1, 0, config.bounce);
  if (b.x > course.width - RADIUS) bump = reflect(b, -1, 0, config.bounce);
  if (b.y < RADIUS) bump = reflect(b, 0, 1, config.bounce);
  if (b.y > course.height - RADIUS) bump = reflect(b, 0, -1, config.bounce);

  const speed = Math.sqrt(b.dx * b.dx + b.dy * b.dy);
  const next = speed - (sand ? config.sandFriction : config.grassFriction) * dt;
  if (next < 6) {
    b.dx = 0;
    b.dy = 0;
  } else {
    b.dx *= next / speed;
    b.dy *= next / speed;
  }
  if (cup && next < config.sinkSpeed && (b.x - cup.x) ** 2 + (b.y - cup.y) ** 2 <= CUP_RANGE ** 2) return "cup";
  return bump ? "bump" : sand ? "sand" : "";
}

function launch(rt, from, to) {
  const x = from.x - to.x;
  const y = from.y - to.y;
  const length = Math.hypot(x, y);
  if (!(length >= MIN_PULL)) return null;
  const power = Math.min(length, MAX_PULL) / MAX_PULL;
  const speed = rt.config.maxSpeed * power;
  return { dx: (x / length) * speed, dy: (y / length) * speed, ux: x / length, uy: y / length, power };
}

function verdict(strokes, par) {
  const over = strokes - par;
  if (strokes === 1) return "Hole in one!";
  if (over <= -2) return "Eagle!";
  return ["Birdie!", "Par", "Bogey"][over + 1] || `${over} over par`;
}

export function start(rt) {
  const s = rt.state;
  const ball = rt.one("ball");
  s.holes = rt.level.count;
  s.limit = rt.level.par + rt.config.spareStrokes;
  s.lastX = ball.x;
  s.lastY = ball.y;
  s.grip = null;
  s.done = false;
  s.inSand = false;
}

export function onDrag(rt, from, to) {
  const s = rt.state;
  const ball = rt.one("ball");
  const shot = launch(rt, from, to);
  if (!shot || !canPutt(rt, ball)) return;
  s.lastX = ball.x;
  s.lastY = ball.y;
  s.strokes++;
  s.total++;
  ball.dx = shot.dx;
  ball.dy = shot.dy;
  rt.sound("click");
}

export function update(rt, dt) {
  const s = rt.state;
  const ball = rt.one("ball");
  if (!ball || s.done) return;
  if (!rt.pointer.down) s.grip = null;
  else if (!s.grip) s.grip = { x: rt.pointer.x, y: rt.pointer.y };

  const course = survey(rt);
  for (let i = 0; i < SUBSTEPS; i++) {
    const event = step(course, ball, dt / SUBSTEPS);
    if (event === "water") {
      rt.burst(ball.x, ball.y, "splash");
      rt.popup(rt.clamp(ball.x, 100, rt.width - 100), ball.y - 20, "Splash! +1", "#d6f1ff");
      rt.shake(0.2);
      s.strokes++;
      s.total++;
      Object.assign(ball, { x: s.lastX, y: s.lastY, dx: 0, dy: 0 });
      break;
    }
    if (event === "cup") {
      Object.assign(ball, { x: course.cup.x, y: course.cup.y, dx: 0, dy: 0, alpha: 0.5 });
      const points = 100 * Math.max(1, s.limit - s.strokes + 1);
      s.done = true;
      s.sunk++;
      s.score += points;
      rt.burst(ball.x, ball.y, "confetti");
      rt.popup(ball.x, ball.y - 24, `+${points}`, "#ffd54a");
      rt.win(verdict(s.strokes, rt.level.par));
      return;
    }
    if (event === "bump") {
      rt.tone(240, 0.04);
    } else {
      if (event === "sand" && !s.inSand) {
        rt.burst(ball.x, ball.y, "#ecd79a");
        rt.tone(120, 0.1);
      }
      s.inSand = event === "sand";
    }
  }
  if (resting(ball) && s.strokes >= s.limit) {
    s.done = true;
    rt.lose(`Out of strokes on hole ${rt.level.index + 1}.`);
  }
}

export function draw(rt, g) {
  rt.level.map.forEach((line, row) => {
    const left = rt.cell(0, row);
    g.rect(left.x + (line.length - 1) * HALF, left.y, line.length * TILE, TILE + 1, row % 2 ? "#4cb25a" : "#56bd64");
  });
  for (const t of rt.all("sand")) {
    g.rect(t.x, t.y, TILE + 1, TILE + 1, "#ecd79a");
    for (const [x, y] of [[-10, -8], [9, -2], [-3, 11]]) g.circle(t.x + x, t.y + y, 1.5, "#c9ae6a");
  }
  for (const t of rt.all("water")) {
    g.rect(t.x, t.y, TILE + 1, TILE + 1, "#2f8fdc");
    const sway = Math.sin(rt.time * 2 + t.x + t.y) * 4;
    g.line(t.x - 12 + sway, t.y - 7, t.x + sway, t.y - 7, "#9fd8ff", { lineWidth: 2 });
    g.line(t.x - sway, t.y + 8, t.x + 12 - sway, t.y + 8, "#9fd8ff", { lineWidth: 2 });
  }
  for (const t of rt.all("wall")) {
    g.rect(t.x, t.y, TILE + 1, TILE + 1, "#5e3f26");
    g.rect(t.x, t.y - 1, TILE - 4, TILE - 6, "#80583a", { radius: 4 });
  }
  const cup = rt.one("cup");
  if (cup) {
    g.circle(cup.x, cup.y, CUP_RANGE + 3, "#e4f5df");
    g.sprite("flag", cup.x + 12, cup.y - 30, 40);
  }
  const ball = rt.one("ball");
  if (!ball) return;
  g.circle(ball.x + 2, ball.y + 3, RADIUS, "#00000044");
  if (canPutt(rt, ball)) {
    g.circle(ball.x, ball.y, 17 + Math.sin(rt.time * 4) * 2, null, { stroke: "#ffffff", lineWidth: 2, alpha: 0.6 });
  }
}

export function overlay(rt, g) {
  g.text(`${rt.level.name} · Par ${rt.level.par}`, rt.width / 2, 690, { size: 22 });
  const ball = rt.one("ball");
  if (!canPutt(rt, ball) || !rt.state.grip || !rt.pointer.down) return;
  const shot = launch(rt, rt.state.grip, rt.pointer);
  if (!shot) return;
  const color = shot.power < 0.4 ? "#ffffff" : shot.power < 0.75 ? "#ffe14a" : "#ff5a45";
  for (let d = 20; d <= 30 + shot.power * 140; d += 14) {
    g.circle(ball.x + shot.ux * d, ball.y + shot.uy * d, 3.5, color);
  }
  const back = shot.power * 60;
  g.line(ball.x, ball.y, ball.x - shot.ux * back, ball.y - shot.uy * back, "#ffffff", { lineWidth: 3, alpha: 0.4 });
  const x = rt.clamp(ball.x - shot.ux * 50, 40, rt.width - 40);
  const y = rt.clamp(ball.y - shot.uy * 50, 70, rt.height - 60);
  g.rect(x, y, 64, 28, "#000000aa", { radius: 14 });
  g.text(`${Math.round(shot.power * 100)}%`, x, y, { size: 20, color });
}

// Returns a function: walking distance from a point to the cup, around walls and water.
function walker(rt) {
  const cup = rt.one("cup");
  const map = rt.level.map;
  const goal = rt.cellAt(cup.x, cup.y);
  const steps = new Map([[goal.row * 64 + goal.col, 0]]);
  const queue = [[goal.col, goal.row, 0]];
  const ways = [[1, 0], [-1, 0], [0, 1], [0, -1]];
  for (const [col, row, n] of queue) {
    for (const [x, y] of ways) {
      const tile = map[row + y] && map[row + y][col + x];
      const key = (row + y) * 64 + col + x;
      if (!tile || tile === "#" || tile === "w" || steps.has(key)) continue;
      steps.set(key, n + 1);
      queue.push([col + x, row + y, n + 1]);
    }
  }
  return (p) => {
    const { col, row } = rt.cellAt(p.x, p.y);
    const n = steps.get(row * 64 + col);
    const direct = rt.distance(p, cup);
    if (n === undefined) return 3000 + direct;
    return n * TILE + direct * 0.1 + (map[row] && map[row][col] === "s" ? 60 : 0);
  };
}

function dragFor(rt, angle, pull) {
  const x = rt.width / 2;
  const y = rt.height / 2;
  return { x, y, toX: Math.round(x - Math.cos(angle) * pull), toY: Math.round(y - Math.sin(angle) * pull) };
}

export function autoplay(rt) {
  const ball = rt.one("ball");
  const cup = rt.one("cup");
  if (!cup || !canPutt(rt, ball)) return null;
  const course = survey(rt);
  const walk = walker(rt);
  const aim = Math.atan2(cup.y - ball.y, cup.x - ball.x);
  let best = null;
  let least = Infinity;
  for (let i = 0; i < 48; i++) {
    for (const pull of [30, 55, 80, 105, 128, 150]) {
      const drag = dragFor(rt, aim + (i * Math.PI) / 24, pull);
      const shot = launch(rt, drag, { x: drag.toX, y: drag.toY });
      const b = { x: ball.x, y: ball.y, dx: shot.dx, dy: shot.dy };
      let event = "";
      for (let n = 0; n < 1200 && !resting(b) && event !== "water" && event !== "cup"; n++) {
        event = step(course, b, 1 / 60 / SUBSTEPS);
      }
      if (event === "cup") return { drag };
      const cost = event === "water" ? 9999 : walk(b);
      if (cost < least) {
        least = cost;
        best = drag;
      }
    }
  }
  return best && { drag: best };
}

export function moves(rt) {
  if (!canPutt(rt, rt.one("ball"))) return [];
  const list = [];
  for (let i = 0; i < 16; i++) {
    for (const pull of [45, 95, 150]) list.push({ drag: dragFor(rt, (i * Math.PI) / 8, pull) });
  }
  return list;
}

export function hint(rt) {
  const ball = rt.one("ball");
  return ball && rt.one("cup") ? walker(rt)(ball) : 0;
}
