const FULL_PULL = 170;
const FULL_SPEED = 1050;
const [RESTING, TOO_FAST, KICK] = [16, 430, 380];
const CUP = 18;
const TYPES = ["grass", "wall", "sand", "water", "bumper", "sweeper", "cup", "ball"];

const speedOf = (ball) => Math.hypot(ball.vx, ball.vy);
const canPutt = (rt) => !rt.state.sunk && speedOf(rt.one("ball")) === 0;

export function start(rt) {
  if (rt.random() < 0.5) for (const each of TYPES.flatMap((type) => rt.all(type))) each.x = rt.width - each.x;
  for (const cup of rt.shuffle([...rt.all("cup")]).slice(1)) rt.remove(cup);
  const { x, y } = rt.one("ball");
  rt.state.lie = { x, y };
  rt.state.left += rt.level.par + rt.config.spare;
}

/** The ball goes the opposite way to the drag, like a catapult. */
const pull = (rt, from, to) => ({
  angle: Math.atan2(from.y - to.y, from.x - to.x),
  power: Math.min(1, rt.distance(from, to) / FULL_PULL),
});

function send(ball, angle, speed) {
  ball.vx = Math.cos(angle) * speed;
  ball.vy = Math.sin(angle) * speed;
}

function addStroke({ state }) {
  state.strokes += 1;
  state.left = Math.max(0, state.left - 1);
}

export function onDrag(rt, from, to) {
  if (!canPutt(rt)) return;
  const [ball, { angle, power }] = [rt.one("ball"), pull(rt, from, to)];
  rt.state.lie = { x: ball.x, y: ball.y };
  send(ball, angle, power * FULL_SPEED);
  addStroke(rt);
  rt.tone(300 + power * 300, 0.06);
}

function sink(rt, ball, cup) {
  const { state } = rt;
  const under = rt.level.par - state.strokes;
  state.score += Math.max(50, 300 + under * 100);
  state.sunk = true;
  Object.assign(ball, { x: cup.x, y: cup.y, vx: 0, vy: 0 });
  const verdict = under > 0 ? "Under par!" : under === 0 ? "Par!" : "In the cup!";
  rt.popup(rt.width / 2, cup.y + 40, state.strokes === 1 ? "Hole in one!" : verdict, "#ffe066");
  rt.burst(cup.x, cup.y, "cheer");
  rt.after(0.8, "next");
}

export const onTimer = (rt) => rt.win();

function bump(rt, ball, bumper) {
  const away = Math.atan2(ball.y - bumper.y, ball.x - bumper.x);
  const heading = Math.atan2(ball.vy, ball.vx);
  const speed = speedOf(ball);
  if (speed * Math.cos(heading - away) > RESTING) return;
  send(ball, speed > RESTING ? 2 * away - heading + Math.PI : away, Math.max(KICK, speed));
  rt.flash(bumper);
  rt.sound("jump");
}

export function update(rt, dt) {
  const [ball, cup] = [rt.one("ball"), rt.one("cup")];
  if (rt.state.sunk) {
    ball.w = ball.h = Math.max(14, ball.w * 0.95);
    return;
  }
  if (ball.wall || ball.vy * ball.lastVy < 0) rt.sound("click");
  for (const [, bumper] of [...rt.hits("ball", "bumper"), ...rt.hits("ball", "sweeper")]) bump(rt, ball, bumper);
  const grip = speedOf(ball) < RESTING ? 0 : rt.at(ball.x, ball.y, "sand") ? 1 - 5 * dt : 1;
  ball.vx *= grip;
  ball.vy *= grip;
  if (rt.at(ball.x, ball.y, "water")) {
    rt.burst(ball.x, ball.y, "splash");
    rt.popup(ball.x, ball.y, "Splash! +1");
    addStroke(rt);
    Object.assign(ball, rt.state.lie, { vx: 0, vy: 0 });
  }
  ball.lastVy = ball.vy;
  if (rt.distance(ball, cup) < CUP && speedOf(ball) < TOO_FAST) sink(rt, ball, cup);
  else if (canPutt(rt) && rt.state.left <= 0) rt.lose("Out of strokes.");
}

export function draw(rt, g) {
  const { surface, cell, ink, accents } = rt.colors;
  const [ball, cup] = [rt.one("ball"), rt.one("cup")];
  const ground = ["grass", "wall"].flatMap((type) => rt.all(type));
  for (const { x, y } of ground) g.rect(x, y, 51, 51, surface);
  for (const { x, y, col, row } of ground) g.rect(x, y, 50, 50, cell, { alpha: (col + row) % 2 ? 1 : 0.7 });
  for (const { x, y } of rt.all("sand")) {
    g.rect(x, y, 51, 51, "#e9c877");
    for (const n of [-1, 0, 1]) g.circle(x + n * 14, y + (n ? 9 : -10), 2.5, "#b8913f");
  }
  for (const { x, y } of rt.all("water")) {
    g.rect(x, y, 51, 51, "#2f9be8");
    g.rect(x + Math.sin(rt.time * 2 + y) * 8, y, 20, 4, "#ffffff70", { radius: 2 });
  }
  for (const { x, y } of rt.all("wall")) g.rect(x, y + 5, 50, 50, "#00000040");
  for (const { x, y } of rt.all("wall")) g.rect(x, y, 51, 51, accents[5]);
  for (const { x, y } of rt.all("wall")) g.rect(x, y, 40, 40, "#00000018", { radius: 8 });
  g.circle(cup.x, cup.y, CUP, "#10151c", { stroke: "#ffffff", lineWidth: 3 });
  g.sprite("flag", cup.x + 14, cup.y - 24, 48);
  g.circle(ball.x, ball.y + 1, ball.w / 2 + 2, "#000000a0");
  if (!canPutt(rt)) return;
  g.circle(ball.x, ball.y, 21 + Math.sin(rt.time * 5) * 2, null, { stroke: ink, lineWidth: 2, alpha: 0.6 });
  if (!rt.pointer.down) return;
  const { angle, power } = pull(rt, rt.pointer.from, rt.pointer);
  for (let far = 28; far < 28 + power * 200; far += 18)
    g.circle(ball.x + Math.cos(angle) * far, ball.y + Math.sin(angle) * far, 4, ink);
  g.bar(rt.width / 2, rt.height - 18, 260, 20, power, accents[power > 0.8 ? 0 : 1]);
}

export function autoplay(rt) {
  if (!canPutt(rt)) return null;
  const [ball, cup] = [rt.one("ball"), rt.one("cup")];
  const isOpen = ({ x, y }) => !["wall", "water", "bumper"].some((type) => rt.at(x, y, type));
  const isClear = (to) => {
    for (let share = 1; share > 0.05; share -= 0.04) {
      const [x, y] = [ball.x + (to.x - ball.x) * share, ball.y + (to.y - ball.y) * share];
      if (![-11, 11].every((side) => isOpen({ x: x + side, y: y + side }) && isOpen({ x: x + side, y: y - side })))
        return false;
    }
    return true;
  };
  const isCup = (col, row) => rt.distance(rt.cell(col, row), cup) < 1;
  const path = rt.route(rt.cellAt(ball.x, ball.y), isCup, (col, row) => isOpen(rt.cell(col, row))) ?? [];
  const spots = path.map(({ col, row }) => rt.cell(col, row));
  const target = spots.findLast(isClear) ?? spots[0] ?? cup;
  // A ball rolls for its speed divided by its drag.
  const extra = (rt.distance(target, cup) < 1 ? 90 : 10) + (rt.at(ball.x, ball.y, "sand") ? 100 : 0);
  const reach = ((rt.distance(ball, target) + extra) * rt.config.friction * FULL_PULL) / FULL_SPEED;
  const angle = Math.atan2(target.y - ball.y, target.x - ball.x);
  return { drag: { x: 300, y: 360, toX: 300 - Math.cos(angle) * reach, toY: 360 - Math.sin(angle) * reach } };
}
