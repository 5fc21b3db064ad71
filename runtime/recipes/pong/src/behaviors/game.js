const SIDES = ["paddle", "rival"];
const FACES = ["player", "rival"];

const tint = (rt, side) => rt.colors.accents[side ? 0 : 2];
const rush = (ball) => Math.min(2, 1 + 0.06 * ball.returns);

export function start(rt) {
  for (const [side, type] of SIDES.entries()) rt.one(type).color = tint(rt, side);
  rt.after(1.2, "serve", { toward: -1, slant: rt.random(-0.5, 0.5) });
}

export function onTimer(rt, _name, { toward, slant }) {
  const speed = rt.state.speed * 0.7;
  Object.assign(rt.one("ball"), { vx: toward * Math.cos(slant) * speed, vy: Math.sin(slant) * speed });
  rt.sound("click");
}

/** The height at which the ball will reach a paddle, after any bounces off the walls. */
function arrival(rt, ball, paddle) {
  const seconds = Math.max(0, Math.abs(paddle.x - ball.x) - 24) / Math.abs(ball.vx);
  const span = rt.height - ball.h;
  const unfolded = Math.abs(ball.y - ball.h / 2 + ball.vy * seconds) % (2 * span);
  return ball.h / 2 + span - Math.abs(span - unfolded);
}

function playComputer(rt, ball, { speed, error }) {
  const rival = rt.one("rival");
  // It misjudges each shot once, and by more as the ball gets faster, so long rallies beat it.
  if (rt.overlaps(ball, rt.one("paddle"))) rt.state.error = rt.random(-error, error) * rush(ball);
  const target = ball.vx > 0 ? arrival(rt, ball, rival) + rt.state.error : rt.height / 2;
  rival.vy = rt.clamp((target - rival.y) * 5, -speed, speed);
}

function point(rt, ball, side) {
  const { state } = rt;
  state.points[side] += 1;
  const lost = side === 1 && rt.level.computer;
  if (!lost) state.score += 100 + 10 * ball.returns;
  rt.burst(ball.x, ball.y, tint(rt, side));
  rt.popup(rt.width / 2 + (side ? 80 : -80), 160, "+1", tint(rt, side));
  rt.sound(lost ? "wrong" : "coin");
  rt.shake(0.4);
  Object.assign(ball, { x: rt.width / 2, y: rt.height / 2, vx: 0, vy: 0, returns: 0 });
  state.error = 0;
  if (state.points[side] < rt.config.points)
    rt.after(1, "serve", { toward: side ? -1 : 1, slant: rt.random(-0.5, 0.5) });
  else if (lost) rt.lose("Your rival took the match.");
  else rt.win(state.points.join(" : "), side + 1);
}

export function update(rt, dt) {
  const [ball, { state }] = [rt.one("ball"), rt];
  state.speed = rt.config.ballSpeed * rt.level.pace * rush(ball);
  if (rt.level.computer) playComputer(rt, ball, rt.level.computer);
  ball.angle += (ball.vx * dt) / 80;
  if (Math.abs(ball.y - rt.height / 2) >= (rt.height - ball.h) / 2) rt.tone(220, 0.05);
  if (ball.wall) point(rt, ball, ball.wall > 0 ? 0 : 1);
}

export function draw(rt, g) {
  const [{ surface, cell, ink }, { points }] = [rt.colors, rt.state];
  const [x, y, ball] = [rt.width / 2, rt.height / 2, rt.one("ball")];
  g.rect(x, y, rt.width - 8, rt.height - 8, surface, { radius: 16, alpha: 0.88, stroke: ink, lineWidth: 4 });
  g.circle(x, y, 76, null, { stroke: cell, lineWidth: 5 });
  for (let dash = 30; dash < rt.height; dash += 45) g.rect(x, dash, 6, 24, cell, { radius: 3 });
  for (const [side, way] of [-1, 1].entries()) {
    g.text(points[side], x + way * 80, 74, { size: 76, color: ink });
    g.sprite(FACES[side], x + way * 180, 72, 64, { flip: side === 0 });
  }
  if (!ball.vx && Math.max(...points) === rt.config.points - 1) g.text("Match point", x, 190, { size: 34, color: ink });
  g.trail(ball, 13, ink);
}

export function autoplay(rt, seat) {
  const ball = rt.one("ball");
  const [side, up, down] = seat === 2 && !rt.level.computer ? [1, "up2", "down2"] : [0, "up", "down"];
  const paddle = rt.one(SIDES[side]);
  const coming = ball.vx * (paddle.x - ball.x) > 0;
  const way = (coming ? arrival(rt, ball, paddle) : rt.height / 2) - paddle.y - paddle.vy * 0.04;
  return Math.abs(way) > 30 ? { hold: way < 0 ? up : down } : null;
}
