const KINDS = {
  enemy: { size: 46, health: 1, pace: 1, worth: 1 },
  runner: { size: 40, health: 0.5, pace: 1.8, worth: 1 },
  brute: { size: 66, health: 3.5, pace: 0.75, worth: 3 },
  boss: { size: 120, health: 55, pace: 1.1, worth: 20 },
};
const MAGNET = 100;

export function start(rt) {
  rt.level.waves = Array.from({ length: rt.config.waves }, (_, n) =>
    n + 1 < rt.config.waves
      ? { type: "enemy", count: 8 + n * 4, every: 1 / (1 + n * 0.25) }
      : { type: "enemy", count: 1, kind: "boss" },
  );
}

function equip(rt, enemy) {
  const { wave } = rt.state;
  enemy.kind ??= rt.pick(["enemy", "enemy", "enemy", wave > 1 ? "runner" : "enemy", wave > 3 ? "brute" : "enemy"]);
  const { size, health, pace, worth } = KINDS[enemy.kind];
  const hp = health * (1 + (wave - 1) * rt.config.toughness);
  Object.assign(enemy, {
    asset: enemy.kind,
    w: size,
    h: size,
    hp,
    full: hp,
    worth,
    drops: worth,
    speed: pace * rt.config.enemySpeed,
  });
}

export function update(rt) {
  const { state } = rt;
  const player = rt.one("player");
  player.every = 1 / state.rate;
  for (const enemy of rt.all("enemy")) {
    if (!enemy.full) equip(rt, enemy);
    enemy.angle = Math.sin(rt.time * 8 + enemy.id) * 0.12;
    if (enemy.kind === "boss" && rt.every(1.5)) {
      rt.spawn("enemy", { kind: "runner", x: rt.pick([-20, rt.width + 20]), y: rt.random(rt.height) });
    }
  }
  // Without this the horde would merge into one spot.
  for (const [older, newer] of rt.hits("enemy", "enemy")) {
    newer.x += Math.sign(newer.x - older.x);
    newer.y += Math.sign(newer.y - older.y);
  }
  for (const gem of rt.all("gem")) {
    const gap = Math.max(1, rt.distance(gem, player));
    const pull = gap < MAGNET || !rt.one("enemy") ? 420 / gap : 0;
    gem.vx = (player.x - gem.x) * pull;
    gem.vy = (player.y - gem.y) * pull;
  }
  if (state.wave === rt.config.waves && state.left === 0) rt.win();
}

export function draw(rt, g) {
  g.board(rt.grid(8, 8, 79));
  for (const { x, y, w } of [...rt.all("player"), ...rt.all("enemy")]) {
    g.rect(x, y + w / 2, w * 0.7, 10, "#00000030", { radius: 5 });
  }
  const player = rt.one("player");
  g.circle(player.x, player.y, 36, null, { stroke: rt.colors.accents[1], alpha: 0.7 });
}

export function overlay(rt, g) {
  const { wave, left } = rt.state;
  const unsent = rt.level.waves.slice(wave - 1).reduce((sum, { count }) => sum + count, 0);
  if (left === unsent && !rt.one("enemy")) {
    g.text(["Wave", wave].join(" "), rt.width / 2, 130, { size: 48, color: rt.colors.ink });
  }
}

export function autoplay(rt) {
  const { state } = rt;
  const ware = rt.level.shop.findLast((each) => {
    const owned = state[each.id] ?? 0;
    return owned < (each.most ?? 99) && state.gems >= rt.price(each, owned) && (each.id !== "heal" || state.lives < 3);
  });
  if (ware) return { button: ware.id };
  const player = rt.one("player");
  const centre = { x: rt.width / 2, y: rt.height / 2 };
  const goal = rt.nearest(player, "gem") ?? centre;
  const near = rt.all("enemy").filter((enemy) => rt.distance(enemy, player) < 200);
  const ways = [0, -1, 1].flatMap((dx) =>
    [0, -1, 1].map((dy) => {
      const step = 35 / (Math.hypot(dx, dy) || 1);
      const to = { x: player.x + dx * step, y: player.y + dy * step };
      const risk = near.reduce((sum, enemy) => sum + Math.max(0, 80 + enemy.w / 2 - rt.distance(enemy, to)) ** 2, 0);
      const cornered = Math.max(0, rt.distance(to, centre) - 260) ** 2;
      return { dx, dy, cost: risk + cornered + rt.distance(to, goal) };
    }),
  );
  const { dx, dy } = ways.sort((a, b) => a.cost - b.cost)[0];
  const { x, y } = rt.nearest(player, "enemy") ?? centre;
  return { hold: [["left", "", "right"][dx + 1], ["up", "", "down"][dy + 1]].filter(Boolean), pointer: { x, y } };
}
