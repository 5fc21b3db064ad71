const [GRAVITY, FLAP, FASTEST_FALL] = [1400, 440, 620];
const [GROUND, PIPE_LENGTH, SPACING, SWAY] = [660, 700, 310, 32];
const PIPES_TO_HARDEST = 60;

const hardness = (pipes) => Math.min(1, pipes / PIPES_TO_HARDEST);

function layPipes(rt) {
  const { state } = rt;
  const gap = rt.config.gap * (1 - 0.3 * hardness(state.laid));
  const step = 80 + 80 * hardness(state.laid);
  const [x, before, margin] = [state.nextX, state.gapY, gap / 2 + 70];
  state.gapY = rt.clamp(before + rt.random(-step, step), margin, GROUND - margin);
  const sway = state.laid >= rt.config.stillPipes && rt.random() < 0.5 ? SWAY : 0;
  const color = rt.colors.accents[(2 + Math.floor(state.laid / 10)) % 6];
  for (const side of [-1, 1]) {
    const y = state.gapY + (side * (gap + sway / 2 + PIPE_LENGTH)) / 2;
    rt.spawn("pipe", { x, y, homeY: y, side, sway, color });
  }
  if (state.laid % 3 === 1) {
    rt.spawn("item", { x: x - SPACING / 2, y: (before + state.gapY) / 2 + rt.random(-60, 60) });
  }
  state.laid += 1;
  state.nextX += SPACING;
}

export const start = layPipes;

function flap(rt) {
  const player = rt.one("player");
  player.vx = rt.config.flySpeed * (1 + 0.25 * hardness(rt.state.passed));
  player.vy = -FLAP;
  rt.sound("jump");
}

export const onPress = flap;
export const onTap = flap;

function pass(rt, pipe, player) {
  pipe.passed = true;
  rt.state.passed += 1;
  rt.state.score += 1;
  rt.popup(player.x + 40, player.y - 40, "+1");
  rt.sound(rt.state.passed % 10 ? "coin" : "win");
  if (rt.state.passed % 10 === 0) rt.burst(player.x, player.y, "sparkle");
}

export function update(rt, dt) {
  const player = rt.one("player");
  // It hovers until the first flap sets it going.
  player.vy = player.vx ? Math.min(FASTEST_FALL, player.vy + GRAVITY * dt) : Math.cos(rt.time * 4) * 30;
  if (player.y < 20) Object.assign(player, { y: 20, vy: 0 });
  if (rt.hits("player", "ground").length) player.vy = -1.6 * FLAP;
  player.angle += (rt.clamp(player.vy / 700, -0.45, 0.9) - player.angle) * 0.25;
  player.flip = true;
  if (rt.state.nextX < player.x + rt.width + SPACING / 2) layPipes(rt);
  for (const pipe of rt.all("pipe")) {
    pipe.y = pipe.homeY + Math.sin(rt.time * 1.6 + pipe.x) * pipe.sway;
    if (pipe.side > 0 && !pipe.passed && pipe.x + pipe.w / 2 < player.x) pass(rt, pipe, player);
  }
}

export function draw(rt, g) {
  const outline = { stroke: "#00000070", lineWidth: 3, radius: 6 };
  for (const { x, y, w, h, side, color } of rt.all("pipe")) {
    const mouth = y - side * (h / 2 - 17);
    g.rect(x, y, w - 6, h, color, outline);
    g.rect(x - 22, y, 10, h - 8, "#ffffff50");
    g.rect(x + 28, y, 16, h - 8, "#00000020");
    g.rect(x, mouth, w + 10, 34, color, outline);
    g.rect(x - 28, mouth, 10, 24, "#ffffff60", { radius: 4 });
  }
  g.rect(rt.camera.x, GROUND + 40, rt.width + 60, 80, rt.colors.surface, outline);
  const first = Math.floor((rt.camera.x - rt.width / 2) / 50);
  for (let i = first; i < first + 14; i++) g.rect(i * 50, GROUND + 16, 28, 12, rt.colors.cell, { radius: 6 });
}

export function overlay(rt, g) {
  if (!rt.one("player").vx) g.text("Flap to start", rt.width / 2, 200, { size: 38 });
  else g.text(rt.state.score, rt.width / 2, 70, { size: 64 });
}

export function autoplay(rt) {
  const player = rt.one("player");
  const lower = rt.all("pipe").find((pipe) => pipe.side > 0 && pipe.x + 62 > player.x);
  const lowest = lower ? lower.y - lower.h / 2 - 32 : GROUND / 2;
  return !player.vx || player.y + player.vy * 0.1 > lowest ? { press: "flap" } : null;
}
