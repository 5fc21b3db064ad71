const COLUMNS = 6;
const SPACING = 72;
const DIVE_SPEED = 210;

export function update(rt) {
  const { state } = rt;
  const player = rt.one("player");
  player.every = rt.config.fireEvery / (1 + Math.min(state.power, 6) * 0.1);
  player.shots = Math.min(3, 1 + Math.floor(state.power / 2));
  // The gun fires by itself, so it is held back unless the key or the pointer is down.
  const firing = rt.held("fire") || rt.pointer.down;
  player.reload = Math.max(player.reload ?? 0, firing ? 0 : 0.03);

  const enemies = rt.all("enemy");
  if (!enemies.length) state.arrived = 0;
  for (const enemy of enemies) fly(rt, enemy);
  if (enemies.length && rt.every(rt.config.diveEvery / rt.level.pace)) dive(rt, rt.pick(enemies), player);
  for (const boss of rt.all("boss")) {
    boss.vx = (rt.width / 2 + Math.sin(rt.time * 0.6 * rt.level.pace) * 190 - boss.x) * 2;
    boss.vy = (140 - boss.y) * 2;
    boss.angle = boss.vx / 1000;
    if (boss.hp < boss.full / 2) boss.every = 1.2;
  }
}

function fly(rt, enemy) {
  if (enemy.slot === undefined) {
    enemy.slot = rt.state.arrived++;
    if (enemy.slot === COLUMNS) enemy.drops = 1;
  }
  if (enemy.y > rt.height + enemy.h) Object.assign(enemy, { y: -enemy.h, diving: false });
  // A bomb dropped from close above could not be dodged.
  if (enemy.y > rt.height / 2) enemy.reload = 1;
  enemy.angle = Math.sin(rt.time * (enemy.diving ? 14 : 4) + enemy.slot) * 0.15;
  if (enemy.diving) return;
  const sway = Math.sin(rt.time * 0.8 * rt.level.pace) * 85;
  const x = rt.width / 2 + ((enemy.slot % COLUMNS) - (COLUMNS - 1) / 2) * SPACING + sway;
  const y = 80 + Math.floor(enemy.slot / COLUMNS) * 62;
  enemy.vx = (x - enemy.x) * 3;
  enemy.vy = (y - enemy.y) * 3;
}

function dive(rt, enemy, player) {
  if (enemy.diving) return;
  const speed = DIVE_SPEED * rt.level.pace;
  const seconds = Math.max(1, (player.y - enemy.y) / speed);
  Object.assign(enemy, { diving: true, vx: (player.x - enemy.x) / seconds, vy: speed });
  rt.flash(enemy);
  rt.tone(330, 0.15);
}

export function draw(rt, g) {
  for (let i = 0; i < 16; i++) {
    const y = (i * 173 + rt.time * (160 + (i % 4) * 70)) % rt.height;
    g.rect((i * 227 + 30) % rt.width, y, 2, 22, rt.colors.ink, { alpha: 0.18 });
  }
  const glow = rt.colors.accents[1];
  for (const { x, y } of [...rt.all("enemy").filter(({ drops }) => drops), ...rt.all("upgrade")]) {
    g.circle(x, y, 34 + Math.sin(rt.time * 8) * 3, glow, { alpha: 0.45 });
  }
}

export function overlay(rt, g) {
  const boss = rt.one("boss");
  if (boss) g.bar(rt.width / 2, 28, 420, 20, boss.hp / boss.full, rt.colors.accents[0]);
}

export function autoplay(rt) {
  const player = rt.one("player");
  const prey = rt.nearest(player, "enemy", "boss");
  const gift = rt.all("upgrade").find(({ y }) => y > player.y - 250 && y < player.y);
  const aim = gift?.x ?? (prey ? prey.x + prey.vx * 0.5 : rt.width / 2);
  const threats = [...rt.all("bomb"), ...rt.all("enemy")].filter(({ y }) => Math.abs(y - player.y + 70) < 110);
  const landings = threats.map(({ x, y, vx, vy }) => x + (vx * Math.max(0, player.y - y)) / Math.max(vy, 50));
  const cost = (way) => {
    const x = rt.clamp(player.x + way * 40, 30, rt.width - 30);
    return landings.reduce((sum, at) => sum + Math.max(0, 55 - Math.abs(at - x)) * 10, Math.abs(aim - x));
  };
  const way = [0, -1, 1].sort((a, b) => cost(a) - cost(b))[0];
  return { hold: way ? ["fire", way < 0 ? "left" : "right"] : "fire" };
}
