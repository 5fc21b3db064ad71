const TILE = 64;
const POWER = [1, 1.9, 3.2];
const CATS = {
  orange: { name: "橘猫", asset: "cat", cost: "catCost", damage: 1, reload: 0.6, splash: 0, color: "#ffb055", about: "出手快，专打一只老鼠。" },
  ice: { name: "冰冰猫", asset: "iceCat", cost: "iceCost", damage: 0.4, reload: 0.8, splash: 0, color: "#7fd4ff", about: "让一小群老鼠减速一半。" },
  boom: { name: "狮子炮", asset: "boomCat", cost: "boomCost", damage: 1.6, reload: 1.4, splash: 70, color: "#f0705a", about: "一炮炸到一大片老鼠。" },
};
const MICE = {
  n: { name: "小老鼠", asset: "mouse", hp: 1, pace: 1, bite: 1, size: 38 },
  f: { name: "飞毛腿", asset: "fastMouse", hp: 0.6, pace: 1.7, bite: 1, size: 34 },
  b: { name: "胖老鼠", asset: "bigMouse", hp: 3, pace: 0.7, bite: 2, size: 48 },
  k: { name: "鼠王", asset: "bigMouse", hp: 12, pace: 0.55, bite: 5, size: 64 },
};

const tile = (rt, col, row) => (rt.level.map[row] || "")[col] || "";
const rangeOf = (rt, cat) => rt.config.range + 15 * (cat.rank - 1);
const costOf = (rt, kind) => Math.round(rt.config[CATS[kind].cost]);
const upgradeCost = (rt, cat) => Math.round(rt.config.upgradeCost * cat.rank);
const refund = (cat) => Math.floor(cat.spent * 0.7);
const selected = (rt) => rt.all("cat").find((c) => c.id === rt.state.selected);
const catAt = (rt, p) => rt.all("cat").find((c) => Math.abs(c.x - p.x) <= TILE / 2 && Math.abs(c.y - p.y) <= TILE / 2);
const resting = (rt) => !rt.state.active && rt.state.wave < rt.level.waves.length;

function floorCells(rt) {
  const cells = [];
  rt.level.map.forEach((line, row) => {
    for (let col = 0; col < line.length; col++) if (line[col] === ".") cells.push(rt.cell(col, row));
  });
  return cells;
}

export function start(rt) {
  const row = rt.level.map.findIndex((line) => line.includes("S"));
  const from = { col: rt.level.map[row].indexOf("S"), row };
  const road = rt.route(from, (c, r) => tile(rt, c, r) === "F", (c, r) => ["#", "S", "F"].includes(tile(rt, c, r))) || [];
  rt.state.path = [from, ...road].map((c) => rt.cell(c.col, c.row));
  rt.state.release = 0;
}

function startWave(rt) {
  const s = rt.state;
  s.queue = rt.level.waves[s.wave].mice.split("");
  s.wave++;
  s.active = true;
  s.timer = 0;
  s.release = 0;
  rt.popup(rt.width / 2, rt.height / 2, `第${s.wave}波来袭！`, "#ff6b57");
  rt.tone(330, 0.25);
}

function runWaves(rt, dt) {
  const s = rt.state;
  if (resting(rt)) {
    s.timer = Math.max(0, s.timer - dt);
    if (s.timer === 0) startWave(rt);
  } else if (s.active && s.queue.length) {
    s.release -= dt;
    if (s.release > 0) return;
    const wave = rt.level.waves[Math.max(0, s.wave - 1)];
    const kind = s.queue.shift();
    const m = MICE[kind];
    const hp = wave.hp * rt.config.toughness * m.hp;
    rt.spawn("mouse", { x: s.path[0].x, y: s.path[0].y, kind, asset: m.asset, w: m.size, h: m.size, hp, maxHp: hp, pace: m.pace, bite: m.bite, next: 1 });
    s.release = wave.gap;
    if (kind === "k") rt.shake(0.5);
  } else if (s.active && !rt.all("mouse").length) {
    s.cleared++;
    s.active = false;
    s.timer = rt.config.breakTime;
    s.coins += Math.round(rt.config.waveBonus);
    rt.popup(rt.width / 2, rt.height / 2, `守住了！金币 +${Math.round(rt.config.waveBonus)}`, "#ffd23f");
    rt.sound("powerup");
  }
}

function step(e, to, length) {
  const d = Math.hypot(to.x - e.x, to.y - e.y);
  if (d <= length) {
    e.x = to.x;
    e.y = to.y;
    return true;
  }
  e.x += ((to.x - e.x) / d) * length;
  e.y += ((to.y - e.y) / d) * length;
  return false;
}

function runMice(rt, dt) {
  const s = rt.state;
  const can = rt.one("can");
  for (const m of rt.all("mouse")) {
    if (m.hp <= 0) {
      const pay = Math.round(rt.config.bounty * m.bite);
      s.kills++;
      s.score += 10 * m.bite;
      s.coins += pay;
      rt.burst(m.x, m.y, "poof");
      rt.popup(m.x, m.y - 20, `+${pay}`, "#ffd23f");
      rt.remove(m);
    } else if (can && rt.distance(m, can) <= 30) {
      s.lives = Math.max(0, s.lives - m.bite);
      rt.popup(can.x, can.y - 34, `偷吃 -${m.bite}`, "#ff5a4f");
      rt.sound("hit");
      rt.shake(0.4);
      rt.remove(m);
    } else {
      if (m.next < 0) m.next = s.path.reduce((best, p, i) => (rt.distance(m, p) < rt.distance(m, s.path[best]) ? i : best), 0);
      const to = s.path[m.next];
      if (to.x !== m.x) m.flip = to.x > m.x;
      m.slow = Math.max(0, m.slow - dt);
      const speed = rt.config.mouseSpeed * m.pace * (m.slow > 0 ? 0.5 : 1);
      if (step(m, to, speed * dt) && m.next < s.path.length - 1) m.next++;
    }
  }
}

function runCats(rt, dt) {
  const mice = rt.all("mouse");
  const along = (m) => m.next * TILE - rt.distance(m, rt.state.path[Math.max(0, m.next)]);
  for (const cat of rt.all("cat")) {
    cat.cooldown = Math.max(0, cat.cooldown - dt);
    if (cat.cooldown > 0) continue;
    const target = mice.filter((m) => rt.distance(m, cat) <= rangeOf(rt, cat)).sort((a, b) => along(b) - along(a))[0];
    if (!target) continue;
    const kind = CATS[cat.kind];
    cat.cooldown = kind.reload;
    const damage = rt.config.catDamage * kind.damage * POWER[cat.rank - 1];
    rt.spawn("yarn", { x: cat.x, y: cat.y, target: target.id, kind: cat.kind, damage });
    rt.tone(kind.splash ? 180 : 620, 0.03);
  }
  for (const yarn of rt.all("yarn")) {
    const target = mice.find((m) => m.id === yarn.target);
    if (!target) {
      rt.remove(yarn);
      continue;
    }
    yarn.angle += 12 * dt;
    if (!step(yarn, target, 520 * dt)) continue;
    const kind = CATS[yarn.kind];
    for (const m of mice) {
      const d = rt.distance(m, target);
      if (m.id === target.id || (kind.splash && d <= kind.splash)) m.hp -= yarn.damage;
      if (yarn.kind === "ice" && d <= 50) m.slow = 1.5;
    }
    if (yarn.kind !== "orange") rt.burst(yarn.x, yarn.y, kind.color);
    rt.remove(yarn);
  }
}

export function update(rt, dt) {
  runMice(rt, dt);
  runCats(rt, dt);
  if (rt.state.lives > 0) runWaves(rt, dt);
}

export function onTap(rt, at) {
  const s = rt.state;
  const cat = catAt(rt, at);
  s.selected = cat ? cat.id : 0;
  if (cat) return rt.sound("click");
  const { col, row } = rt.cellAt(at.x, at.y);
  if (tile(rt, col, row) !== ".") return;
  const p = rt.cell(col, row);
  const cost = costOf(rt, s.pick);
  if (s.coins < cost) {
    rt.popup(rt.clamp(p.x, 70, rt.width - 70), p.y, "金币不足", "#ff5a4f");
    return rt.sound("wrong");
  }
  s.coins -= cost;
  s.selected = rt.spawn("cat", { x: p.x, y: p.y, kind: s.pick, asset: CATS[s.pick].asset, spent: cost }).id;
  rt.burst(p.x, p.y, "sparkle");
}

export function onButton(rt, id) {
  const s = rt.state;
  const cat = selected(rt);
  if (Object.keys(CATS).includes(id)) {
    s.pick = id;
    rt.sound("click");
  } else if (id === "next" && resting(rt)) {
    startWave(rt);
  } else if (id === "upgrade" && cat && cat.rank < 3 && s.coins >= upgradeCost(rt, cat)) {
    s.coins -= upgradeCost(rt, cat);
    cat.spent += upgradeCost(rt, cat);
    cat.rank++;
    rt.burst(cat.x, cat.y, "sparkle");
    rt.popup(cat.x, cat.y - 30, `${cat.rank}级`, "#ffd23f");
  } else if (id === "sell" && cat) {
    s.coins += refund(cat);
    s.selected = 0;
    rt.burst(cat.x, cat.y, "poof");
    rt.remove(cat);
  }
}

export function draw(rt, g) {
  rt.level.map.forEach((line, row) => {
    for (let col = 0; col < line.length; col++) {
      const p = rt.cell(col, row);
      if (line[col] === ".") g.rect(p.x, p.y, TILE - 3, TILE - 3, (col + row) % 2 ? "#f3e3c3" : "#e8d3ab", { radius: 8 });
      else g.rect(p.x, p.y, TILE, TILE, "#a5744a");
    }
  });
  const path = rt.state.path;
  for (const p of path) g.circle(p.x, p.y, 4, "#c99a6b");
  if (path.length) g.circle(path[0].x, path[0].y, 27, "#24160f", { stroke: "#5b3b24", lineWidth: 5 });
  const can = rt.one("can");
  if (can) g.circle(can.x, can.y, 31, "#ffffff", { stroke: "#6bb7e0", lineWidth: 3 });
  const chosen = selected(rt);
  if (chosen) g.circle(chosen.x, chosen.y, rangeOf(rt, chosen), "#4aa3ff2a", { stroke: "#3b8de0", lineWidth: 2 });
  for (const cat of rt.all("cat")) {
    g.circle(cat.x, cat.y, 29, CATS[cat.kind].color, { stroke: cat.id === rt.state.selected ? "#ffffff" : "#6b4a35", lineWidth: 3 });
  }
  for (const m of rt.all("mouse")) if (m.slow > 0) g.circle(m.x, m.y, m.w / 2 + 4, "#7fd4ff99");
}

export function overlay(rt, g) {
  const s = rt.state;
  const can = rt.one("can");
  if (can) g.sprite("🐟", can.x + 16, can.y + 16, 26);
  for (const cat of rt.all("cat")) {
    for (let i = 0; i < cat.rank; i++) g.sprite("⭐", cat.x + (i - (cat.rank - 1) / 2) * 16, cat.y + 25, 16);
  }
  for (const m of rt.all("mouse")) {
    const part = rt.clamp(m.hp / m.maxHp, 0, 1);
    const y = m.y - m.h / 2 - 6;
    g.rect(m.x, y, 38, 7, "#000000aa");
    g.rect(m.x - 18 * (1 - part), y, 36 * part, 5, part > 0.4 ? "#6fdc6f" : "#ff6b57");
    if (m.kind === "k") g.sprite("👑", m.x, y - 16, 28);
  }
  let note = `第${s.wave}波：还剩 ${s.queue.length + rt.all("mouse").length} 只老鼠`;
  if (resting(rt)) note = `第${s.wave + 1}波将在 ${Math.ceil(s.timer)} 秒后到来`;
  g.rect(rt.width / 2, rt.height - 32, 400, 42, "#00000077", { radius: 21 });
  g.text(note, rt.width / 2, rt.height - 32, { size: 24 });
}

export function panel(rt) {
  const s = rt.state;
  const cat = selected(rt);
  const wave = rt.level.waves[s.wave];
  const coming = wave
    ? "下一波：" + Object.keys(MICE).filter((k) => wave.mice.includes(k)).map((k) => `${MICE[k].name}×${wave.mice.split(k).length - 1}`).join("、")
    : "这是最后一波！";
  const upgradable = !!cat && cat.rank < 3;
  return {
    title: cat ? `已选中：${CATS[cat.kind].name} ${cat.rank}级` : "点空地放置猫咪",
    text: `${CATS[s.pick].name}：${CATS[s.pick].about}\n${coming}`,
    buttons: [
      ...Object.keys(CATS).map((id) => ({ id, icon: CATS[id].asset, label: `${s.pick === id ? "✓ " : ""}${CATS[id].name} ${costOf(rt, id)}` })),
      { id: "upgrade", icon: "⭐", label: upgradable ? `升级 ${upgradeCost(rt, cat)}` : cat ? "已满级" : "升级", disabled: !upgradable || s.coins < upgradeCost(rt, cat) },
      { id: "sell", icon: "💰", label: cat ? `出售 +${refund(cat)}` : "出售", disabled: !cat },
      { id: "next", icon: "⏩", label: "下一波", disabled: !resting(rt) },
    ],
  };
}

export function autoplay(rt) {
  const s = rt.state;
  const cats = rt.all("cat");
  const idle = resting(rt) ? { button: "next" } : null;
  const weakest = cats.filter((c) => c.kind === "orange" && c.rank < 3).sort((a, b) => a.rank - b.rank)[0];
  if (weakest && cats.length >= 4 && (weakest.rank === 1 || cats.length >= 6)) {
    if (s.coins < upgradeCost(rt, weakest)) return idle;
    return s.selected === weakest.id ? { button: "upgrade" } : { tap: { x: weakest.x, y: weakest.y } };
  }
  const kind = cats.length === 4 ? "ice" : "orange";
  if (s.coins < costOf(rt, kind)) return idle;
  if (s.pick !== kind) return { button: kind };
  const cover = (p) => s.path.filter((q) => rt.distance(p, q) <= rt.config.range + 15).length;
  const spot = floorCells(rt).filter((p) => !catAt(rt, p)).sort((a, b) => cover(b) - cover(a))[0];
  return spot ? { tap: spot } : idle;
}

export function moves(rt) {
  const buttons = panel(rt).buttons.filter((b) => !b.disabled).map((b) => ({ button: b.id }));
  return [...floorCells(rt).map((p) => ({ tap: p })), ...buttons];
}
