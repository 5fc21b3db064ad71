const GROUND = 480;
const GRAVITY = 2600;
const [TALL, LOW] = [84, 54];
const [PIXELS_PER_METRE, SHIELD_SECONDS] = [50, 6];

const speed = (rt) => Math.min(900, rt.config.runSpeed * (1 + rt.time / 150));
const hurdles = (rt) => [...rt.all("obstacle"), ...rt.all("flyer")];

/** Lays a hurdle at x, with items along the safe way past it. */
function lay(rt, x) {
  const flying = rt.time > 10 && rt.random() < 0.35;
  if (flying) {
    // A stack of three is too tall to jump.
    const count = rt.time > 30 ? rt.pick([1, 3]) : 1;
    for (let i = 0; i < count; i++) rt.spawn("flyer", { x: x + i * 14, y: GROUND - 68 - i * 58 });
  } else {
    // A faster jump is a longer one, so it can clear a longer row.
    const count = rt.int(1, rt.clamp(Math.floor(speed(rt) / 190), 1, 3));
    for (let i = 0; i < count; i++) rt.spawn("obstacle", { x: x + (i - (count - 1) / 2) * 44, y: GROUND - 24 });
  }
  for (const step of rt.random() < 0.6 ? [-1, 0, 1] : []) {
    const height = flying ? 14 : rt.config.jumpHeight + 20 - Math.abs(step) * 26;
    rt.spawn("item", { x: x + step * speed(rt) * 0.15, y: GROUND - height });
  }
  // Measured in seconds, so that there is time to land and react at any speed.
  const gap = speed(rt) * (Math.max(1, 1.5 - rt.time / 200) + rt.random(0, 0.6));
  rt.state.laid += 1;
  if (rt.state.laid % 14 === 0) rt.spawn("shield", { x: x + gap / 2, y: GROUND - 50 });
  rt.state.nextX = x + gap;
}

export function onTap(rt) {
  const player = rt.one("player");
  if (player.grounded) player.leaps = 0;
  if (player.leaps++ > rt.config.airJumps) return;
  player.vy = -Math.sqrt(2 * GRAVITY * rt.config.jumpHeight);
  rt.sound("jump");
}

function run(rt, player, dt) {
  const h = rt.held("duck") ? LOW : TALL;
  player.y += (player.h - h) * 0.36; // half the collider's scale, so the feet stay put
  if (h === LOW && !player.grounded) player.vy += 2 * GRAVITY * dt;
  const angle = player.grounded ? Math.sin(player.x / 18) * 0.08 : player.vy / 4000;
  Object.assign(player, { w: h, h, angle: h === LOW ? angle + 0.7 : angle, vx: speed(rt), flip: true });
}

function useShield(rt, player) {
  for (const [, shield] of rt.hits("player", "shield")) {
    rt.remove(shield);
    Object.assign(player, { safe: SHIELD_SECONDS, shielded: true });
    rt.popup(player.x + 300, GROUND - 220, "Shield!");
    rt.sound("powerup");
  }
  player.shielded &&= player.safe > 0;
  if (!player.shielded) return;
  if (player.safe > 1.5) player.alpha = 1;
  for (const hurdle of hurdles(rt).filter((each) => rt.overlaps(player, each))) {
    rt.remove(hurdle);
    rt.burst(hurdle.x, hurdle.y, "#ffffff");
    rt.sound("explode");
  }
}

export function start(rt) {
  lay(rt, rt.state.nextX);
}

export function update(rt, dt) {
  const [player, { state }] = [rt.one("player"), rt];
  run(rt, player, dt);
  useShield(rt, player);
  if (state.nextX < player.x + rt.width + 100) lay(rt, state.nextX);
  for (const flyer of rt.all("flyer")) flyer.angle = Math.sin(rt.time * 9 + flyer.id) * 0.18;
  if (player.x < 130 + (state.metres + 1) * PIXELS_PER_METRE) return;
  state.metres += 1;
  state.score += 1;
  if (state.metres % 250) return;
  rt.popup(player.x + 400, 180, "Keep going!", "#ffe066");
  rt.sound("powerup");
}

export function draw(rt, g) {
  const [player, { surface, cell, ink }] = [rt.one("player"), rt.colors];
  g.rect(rt.camera.x, GROUND + 70, rt.width + 60, 160, surface);
  g.rect(rt.camera.x, GROUND + 4, rt.width + 60, 28, cell);
  g.rect(rt.camera.x, GROUND - 10, rt.width + 60, 3, ink, { alpha: 0.5 });
  const first = Math.floor((rt.camera.x - rt.width / 2) / 70);
  for (let i = first; i < first + 12; i++) {
    g.rect(i * 70, GROUND + 70 + Math.sin(i * 2.4) * 34, 26 + Math.sin(i) * 12, 7, cell, { radius: 4 });
  }
  g.rect(player.x, GROUND + 10, 64 - (GROUND - player.y) / 10, 9, "#00000030", { radius: 5 });
  if (player.shielded) g.circle(player.x, player.y, 58, "#8fdcff55", { stroke: "#ffffff", alpha: player.alpha });
}

export function autoplay(rt) {
  const player = rt.one("player");
  const ahead = hurdles(rt).filter(({ x }) => x > player.x - 60);
  const next = ahead.sort((a, b) => a.x - b.x)[0];
  if (!next) return null;
  const seconds = (next.x - player.x) / speed(rt);
  if (next.type === "flyer") return seconds < 0.4 ? { hold: "duck" } : null;
  return (player.grounded ? seconds < 0.33 : player.vy < 0) ? { hold: "jump" } : null;
}
