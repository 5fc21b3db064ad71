const [HALF_COLUMNS, STEEL, LAUNCH_AFTER] = [4, "#77839c", 3];
const [MULTI, WIDE, FIRE, LIFE] = ["✨", "↔️", "🔥", "❤️"];
const GIFT_NAMES = { [MULTI]: "More balls!", [WIDE]: "Wide paddle!", [FIRE]: "Fireball!", [LIFE]: "Extra life!" };

/** Whether there is a brick `out` columns from the middle. */
const SHAPES = {
  pyramid: (out, row) => out <= row,
  funnel: (out, row) => out + row < 4,
  diamond: (out, row, rows) => out + Math.abs(row - (rows - 1) / 2) < 4,
  checks: (out, row) => row === 0 || (out + row) % 2 === 0,
  columns: (out) => out !== 1,
  stripes: (_out, row) => row % 2 === 0,
  fort: (out, row, rows) => out === 3 || row === rows - 1 || (out < 2 && row < 4),
};

function paint(rt, brick) {
  brick.color = brick.hp > 1 ? STEEL : rt.colors.accents[brick.row % 6];
  brick.text = brick.hp > 1 ? String(brick.hp) : "";
}

export function start(rt) {
  const { shapes, rows, tough } = rt.level;
  const shape = SHAPES[rt.pick(shapes)];
  for (const { col, row, y } of rt.grid(HALF_COLUMNS, rows, 40, { x: 0, y: 90 + rows * 20 }).cells) {
    const hp = rt.random() < tough ? rt.level.hp : 1;
    for (const side of shape(col, row, rows) ? [-1, 1] : []) {
      paint(rt, rt.spawn("brick", { x: rt.width / 2 + side * (col + 0.5) * 70, y, row, hp }));
    }
  }
  serve(rt);
}

function serve(rt) {
  const { x, y } = rt.one("paddle");
  rt.state.servedAt = rt.time;
  for (let i = 0; i < rt.config.balls; i++) rt.spawn("ball", { x, y: y - 24, waiting: true });
}

function send(rt, ball, slant) {
  Object.assign(ball, { vx: Math.sin(slant) * rt.state.speed, vy: -Math.cos(slant) * rt.state.speed, waiting: false });
}

function strike(rt, ball, brick) {
  const burning = rt.time < rt.state.fireUntil;
  const [dx, dy] = [ball.x - brick.x, ball.y - brick.y];
  const sideways = Math.abs(dx) - brick.w / 2 > Math.abs(dy) - brick.h / 2;
  const [axis, offset] = sideways ? ["vx", dx] : ["vy", dy];
  if (!burning && ball[axis] * offset >= 0) return; // already on its way out
  if (!burning) ball[axis] *= -1;
  brick.hp = burning ? 0 : brick.hp - 1;
  paint(rt, brick);
  rt.flash(brick);
  if (brick.hp > 0) return rt.sound("click");
  rt.remove(brick);
  rt.state.combo += 1;
  rt.state.score += 10 * rt.state.combo;
  rt.burst(brick.x, brick.y, brick.color);
  rt.popup(brick.x, brick.y, 10 * rt.state.combo);
  rt.tone(440 + 55 * Math.min(rt.state.combo, 12), 0.09);
  if (rt.random() >= rt.config.giftChance) return;
  rt.spawn("gift", {
    x: brick.x,
    y: brick.y,
    vy: 170,
    life: 4,
    asset: rt.pick([MULTI, MULTI, WIDE, WIDE, FIRE, LIFE]),
  });
}

function take(rt, gift) {
  const { x, y, asset } = gift;
  rt.remove(gift);
  if (asset === MULTI) for (const slant of [-0.4, 0.4]) send(rt, rt.spawn("ball", { x, y: y - 20 }), slant);
  if (asset === WIDE) rt.state.wideUntil = rt.time + 14;
  if (asset === FIRE) rt.state.fireUntil = rt.time + 7;
  if (asset === LIFE) rt.state.lives += 1;
  rt.popup(rt.clamp(x, 110, rt.width - 110), y - 40, GIFT_NAMES[asset], "#ffe066");
  rt.sound("powerup");
}

function fly(rt, ball, dt) {
  if (ball.wall) rt.tone(220, 0.04);
  if (ball.y > rt.height - 20) rt.remove(ball);
  // Hunting the last few bricks is dull, so a rising ball curves toward them.
  const brick = rt.all("brick").length <= 3 && rt.nearest(ball, "brick");
  if (!brick || ball.vy >= 0 || ball.y < brick.y) return;
  const slant = Math.atan2(ball.vx, -ball.vy);
  const wanted = rt.clamp(Math.atan2(brick.x - ball.x, ball.y - brick.y), -1, 1);
  send(rt, ball, slant + Math.sign(wanted - slant) * 0.7 * dt);
}

export function update(rt, dt) {
  const [paddle, { state }] = [rt.one("paddle"), rt];
  const age = rt.time - state.servedAt;
  state.speed = rt.config.ballSpeed * rt.level.pace * Math.min(1.25, 1 + age / 240);
  paddle.w += (rt.config.paddleWidth * (rt.time < state.wideUntil ? 1.5 : 1) - paddle.w) * 0.15;
  paddle.color = rt.colors.accents[3];
  for (const ball of rt.all("ball")) {
    if (!ball.waiting) fly(rt, ball, dt);
    else if (rt.pressed("launch") || rt.pointer.down || age > LAUNCH_AFTER) send(rt, ball, rt.random(-0.5, 0.5));
    else ball.x = paddle.x;
  }
  for (const [ball, brick] of rt.hits("ball", "brick")) if (brick.alive) strike(rt, ball, brick);
  for (const [, gift] of rt.hits("paddle", "gift")) take(rt, gift);
  if (rt.hits("ball", "paddle").length) state.combo = 0;
  if (rt.one("ball")) return;
  state.lives -= 1;
  state.combo = 0;
  rt.sound("hit");
  rt.shake();
  serve(rt);
}

export function draw(rt, g) {
  const { surface, cell, ink, accents } = rt.colors;
  g.rect(rt.width / 2, rt.height / 2, rt.width - 6, rt.height - 6, surface, { alpha: 0.6, radius: 14 });
  for (const { x, y } of rt.all("gift")) g.circle(x, y, 26, cell, { stroke: ink });
  const [radius, color] = rt.time < rt.state.fireUntil ? [18, accents[5]] : [13, ink];
  for (const ball of rt.all("ball")) {
    g.circle(ball.x, ball.y, radius, color, { alpha: 0.7 });
    g.trail(ball, radius, color);
  }
}

export function autoplay(rt) {
  const [paddle, balls] = [rt.one("paddle"), rt.all("ball")];
  if (balls.some(({ waiting }) => waiting)) return { press: "launch" };
  const seconds = (ball) => (paddle.y - 22 - ball.y) / ball.vy;
  const ball = balls.filter((each) => each.vy > 0 && seconds(each) > 0).sort((a, b) => seconds(a) - seconds(b))[0];
  if (!ball || seconds(ball) > 0.25) {
    const gift = rt.nearest(paddle, "gift");
    return gift ? { pointer: { x: gift.x, y: paddle.y } } : null;
  }
  const x = rt.clamp(ball.x + ball.vx * seconds(ball), 0, rt.width);
  const brick = rt.nearest(ball, "brick") ?? ball;
  const slant = rt.clamp(Math.atan2(brick.x - x, paddle.y - brick.y), -0.8, 0.8);
  return { pointer: { x: x - (slant * paddle.w) / 2.1, y: paddle.y } };
}
