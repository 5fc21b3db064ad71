const PUFF_RANGE = 200;

export function start(rt) {
  for (let i = 0; i < rt.level.spiders; i++) {
    rt.spawn("spider", { x: i % 2 ? rt.width - 30 : 30, y: i < 2 ? 30 : rt.height - 30 });
  }
}

export function update(rt, dt) {
  rt.state.recharge = Math.max(0, rt.state.recharge - dt);
  if (rt.all("flower").length < 3) {
    const spot = { x: rt.random(50, rt.width - 50), y: rt.random(50, rt.height - 70) };
    if (rt.distance(spot, rt.one("bee")) > 100) rt.spawn("flower", spot);
  }
}

export function onPress(rt, control) {
  if (control !== "puff" || rt.state.recharge > 0) return;
  const bee = rt.one("bee");
  rt.state.recharge = rt.config.puffRecharge;
  rt.burst(bee.x, bee.y, "#ffffff");
  rt.sound("shoot");
  for (const spider of rt.all("spider")) {
    if (rt.distance(spider, bee) > PUFF_RANGE) continue;
    const angle = Math.atan2(spider.y - bee.y, spider.x - bee.x);
    rt.flash(spider);
    spider.x += Math.cos(angle) * 220;
    spider.y += Math.sin(angle) * 220;
  }
}

export function overlay(rt, g) {
  const ready = 1 - rt.state.recharge / rt.config.puffRecharge;
  g.bar(rt.width / 2, rt.height - 24, 200, 18, ready, "#ffd166");
}

export function autoplay(rt) {
  const bee = rt.one("bee");
  const [flower, spider] = [rt.nearest(bee, "flower"), rt.nearest(bee, "spider")];
  const threat = spider && rt.distance(spider, bee) < 90;
  if (threat && rt.state.recharge === 0) return { press: "puff" };
  if (!flower) return null;
  const dx = threat ? bee.x - spider.x : flower.x - bee.x;
  const dy = threat ? bee.y - spider.y : flower.y - bee.y;
  const hold = [];
  if (Math.abs(dx) > 20) hold.push(dx < 0 ? "left" : "right");
  if (Math.abs(dy) > 20) hold.push(dy < 0 ? "up" : "down");
  return { hold };
}
