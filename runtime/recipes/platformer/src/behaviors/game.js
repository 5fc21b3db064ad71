const STOMP_POINTS = 25;
const STOMP_BOUNCE = 480;

const groundAt = (rt, x, y) => rt.at(x, y, "grass") ?? rt.at(x, y, "dirt") ?? rt.at(x, y, "ledge");

export function start(rt) {
  const { x, y } = rt.one("player");
  rt.state.safeSpot = { x, y };
  for (const enemy of rt.all("enemy")) enemy.heading = rt.pick([-1, 1]);
  for (const item of rt.shuffle(rt.all("item")).slice(0, 3)) Object.assign(item, { w: 46, h: 46, worth: 5 });
}

export function update(rt) {
  const player = rt.one("player");
  player.x = rt.clamp(player.x, player.w / 2, rt.level.width - player.w / 2);
  player.angle = player.grounded ? Math.sin(player.x / 14) * 0.08 * Math.sign(player.vx) : 0;
  rt.state.distance = Math.max(rt.state.distance, rt.cellAt(player.x, player.y).col);
  rt.state.atGoal = rt.hits("player", "goal").length > 0;

  for (const [, enemy] of rt.hits("player", "enemy")) {
    if (player.vy <= 0 || player.y > enemy.y - 12) continue;
    rt.remove(enemy);
    player.vy = -STOMP_BOUNCE;
    rt.state.score += STOMP_POINTS;
    rt.burst(enemy.x, enemy.y, "sparkle");
    rt.popup(enemy.x, enemy.y, `+${STOMP_POINTS}`);
  }

  if (player.grounded && rt.every(0.2) && [-35, 35].every((dx) => groundAt(rt, player.x + dx, player.y + 24))) {
    if (!rt.at(player.x, player.y, "spike")) rt.state.safeSpot = { x: player.x, y: player.y };
  }
  if (player.y > rt.level.height + 80) {
    Object.assign(player, rt.state.safeSpot, { vx: 0, vy: 0, safe: 1.5 });
    rt.state.lives -= 1;
    rt.sound("hit");
    rt.shake();
  }
}

export function autoplay(rt) {
  const player = rt.one("player");
  const floorBelow = (x) => [24, 64, 104, 144, 184].some((dy) => groundAt(rt, x, player.y + dy));
  if (!player.grounded) {
    // Brake over the last of the ground rather than sail past it.
    const overshooting = player.vy > 0 && floorBelow(player.x) && !floorBelow(player.x + 60);
    return { hold: overshooting ? "jump" : ["right", "jump"] };
  }
  const ahead = (thing) => thing.x > player.x && thing.x - player.x < 100 && Math.abs(thing.y - player.y) < 40;
  const blocked = groundAt(rt, player.x + 55, player.y) || !groundAt(rt, player.x + 20, player.y + 24);
  const danger = [...rt.all("enemy"), ...rt.all("spike")].some(ahead);
  return blocked || danger ? { hold: ["right", "jump"], press: "jump" } : { hold: "right" };
}

export function hint(rt) {
  return rt.distance(rt.one("player"), rt.one("goal"));
}
