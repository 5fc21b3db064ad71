const POINTS = 10;
const CATCHES_PER_BONUS = 5;
const GROUND = 40;

export function update(rt) {
  for (const [, item] of rt.hits("player", "item")) {
    rt.remove(item);
    rt.state.caught += 1;
    rt.state.streak += 1;
    const points = POINTS * bonus(rt);
    rt.state.score += points;
    rt.burst(item.x, item.y, "sparkle");
    rt.popup(item.x, item.y - 30, `+${points}`);
  }
  for (const thing of [...rt.all("item"), ...rt.all("hazard")]) {
    const sway = Math.sin(rt.time * 1.6 + thing.id);
    thing.vx = sway * rt.level.wind;
    thing.x = rt.clamp(thing.x, thing.w / 2, rt.width - thing.w / 2);
    thing.angle = sway * 0.35;
    if (thing.y < rt.height - GROUND) continue;
    rt.remove(thing);
    rt.burst(thing.x, thing.y, "#ffffff88");
    if (thing.type === "item") rt.state.streak = 0;
  }
}

const bonus = (rt) => rt.multiplier(rt.state.streak, CATCHES_PER_BONUS);

export function draw(rt, g) {
  const player = rt.one("player");
  g.rect(player.x, rt.height - GROUND + 8, player.w * 0.8, 12, "#00000030", { radius: 6 });
}

export function overlay(rt, g) {
  if (bonus(rt) > 1) g.text(`×${bonus(rt)}`, rt.width - 24, 40, { size: 40, color: "#ffe066", align: "right" });
}

export function autoplay(rt) {
  const player = rt.one("player");
  const soon = (thing) => (player.y - thing.y) / thing.vy;
  const reachable = (item) => soon(item) > Math.abs(item.x - player.x) / rt.config.playerSpeed - 0.1;
  const target = rt
    .all("item")
    .filter(reachable)
    .sort((a, b) => soon(a) - soon(b))[0];
  const threats = rt.all("hazard").filter((hazard) => soon(hazard) < 0.7);
  const cost = (way) => {
    const x = rt.clamp(player.x + way * 50, player.w / 2, rt.width - player.w / 2);
    const risk = threats.reduce((sum, hazard) => sum + Math.max(0, 100 - Math.abs(hazard.x - x)), 0);
    return risk * 10 + Math.abs((target?.x ?? rt.width / 2) - x);
  };
  const way = [0, -1, 1].sort((a, b) => cost(a) - cost(b))[0];
  return way ? { hold: way < 0 ? "left" : "right" } : null;
}
