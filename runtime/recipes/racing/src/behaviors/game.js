import { BARRIER, needed, offCourse, POINTS, point, ROAD, spot } from "./track.js";

const RADIUS = 760;
const TURN = 2.3;

export function start(rt) {
  const bends = rt.level.bends.map(([swings, depth]) => ({ swings, depth, phase: rt.random(7) }));
  rt.state.track = Array.from({ length: POINTS }, (_, i) => {
    const angle = (i / POINTS) * 2 * Math.PI;
    const radius = bends.reduce((sum, b) => sum + Math.sin(angle * b.swings + b.phase) * b.depth, RADIUS);
    return { x: -Math.cos(angle) * radius, y: -Math.sin(angle) * radius };
  });
  for (let i = 0; i <= rt.config.rivals; i++) {
    const [type, step, lane] = [i < rt.config.rivals ? "rival" : "player", -1 - i, i % 2 ? 42 : -42];
    const car = rt.spawn(type, {
      ...spot(rt, step, lane),
      step,
      lane,
      speed: 0,
      boost: 0,
      skid: 0,
      skill: 1 - i * 0.03,
    });
    drive(rt, car, 0, 0, 0);
  }
  const kinds = rt.shuffle([
    ...Array(rt.level.slicks).fill("oil"),
    "boost",
    "boost",
    "boost",
    ...Array(9).fill("coin"),
  ]);
  for (const [i, type] of kinds.entries()) {
    rt.spawn(type, spot(rt, 8 + Math.floor((i * (POINTS - 18)) / kinds.length), rt.pick([-55, 0, 55])));
  }
  for (let i = 0; i < POINTS; i += 4) rt.spawn("tree", spot(rt, i, rt.pick([-1, 1]) * rt.random(225, 270)));
  rt.camera = rt.one("player");
  rt.state.place = rt.config.rivals + 1;
}

function drive(rt, car, steer, throttle, dt) {
  const gapTo = (ahead) => rt.distance(car, point(rt, car.step + ahead));
  car.step += gapTo(1) < gapTo(0) ? 1 : gapTo(-1) < gapTo(0) ? -1 : 0;
  const [middle, gap] = [point(rt, car.step), gapTo(0)];
  if (gap > BARRIER) {
    car.x += (middle.x - car.x) * (1 - BARRIER / gap);
    car.y += (middle.y - car.y) * (1 - BARRIER / gap);
  }
  car.boost = Math.max(0, car.boost - dt);
  car.skid = Math.max(0, car.skid - dt);
  const rough = gap > ROAD + 10 || car.skid > 0;
  if (rough && car.speed > 100 && rt.every(0.2)) rt.burst(car.x, car.y, "#ffffff66");
  const limit = rt.config.topSpeed * (rough ? 0.5 : 1) * (car.boost ? 1.45 : 1);
  car.speed = Math.max(0, car.speed + (limit * throttle - car.speed) * 1.8 * dt);
  car.heading += steer * TURN * Math.min(1, 0.4 + car.speed / 200) * dt;
  const grip = (car.skid ? 1.5 : rt.config.grip) * dt;
  car.vx += (Math.cos(car.heading) * car.speed - car.vx) * grip;
  car.vy += (Math.sin(car.heading) * car.speed - car.vy) * grip;
  // Sprites face left, and mirroring keeps one that is seen from the side upright.
  car.flip = Math.cos(car.heading) > 0;
  car.angle = car.heading + (car.flip ? 0 : Math.PI) + Math.sin(car.skid * 20) * 0.3;
}

export function update(rt, dt) {
  const { state, config } = rt;
  const [player, rivals] = [rt.one("player"), rt.all("rival")];
  drive(rt, player, rt.axis("turnLeft", "turnRight"), rt.held("brake") ? -0.5 : Number(rt.held("gas")), dt);
  for (const rival of rivals) {
    const mercy = rival.step - player.step > 12 ? 0.85 : 1;
    const throttle = rt.level.pace * config.rivalSkill * rival.skill * mercy;
    drive(rt, rival, rt.clamp(offCourse(rt, rival, rival.lane) * 4, -1, 1), throttle, dt);
  }
  for (const [a, b] of [...rt.hits("player", "rival"), ...rt.hits("rival", "rival")]) {
    const [dx, dy] = [(a.x - b.x) * 0.06, (a.y - b.y) * 0.06];
    Object.assign(a, { x: a.x + dx, y: a.y + dy });
    Object.assign(b, { x: b.x - dx, y: b.y - dy });
    if (a === player && rt.every(0.25)) rt.sound("hit");
  }
  if (!player.boost && rt.hits("player", "boost").length) {
    player.boost = 1.2;
    rt.burst(player.x, player.y, "surge");
  }
  if (!player.skid && rt.hits("player", "oil").length) {
    player.skid = 0.6;
    rt.sound("wrong");
    rt.shake(0.3);
  }
  rt.camera = { x: player.x + player.vx * 0.3, y: player.y + player.vy * 0.3 };

  state.place = 1 + rivals.filter((rival) => rival.step > player.step).length;
  state.score += Math.max(0, player.step - state.furthest);
  state.furthest = Math.max(state.furthest, player.step);
  if (player.step >= config.laps * POINTS) rt.win();
  else if (rivals.filter((rival) => rival.step >= config.laps * POINTS).length >= needed(rt)) {
    rt.lose("Too many rivals finished first.");
  } else if (player.step >= state.lap * POINTS) {
    state.lap += 1;
    rt.popup(player.x, player.y - 50, state.lap === config.laps ? "Last lap!" : `${state.lap} / ${config.laps}`);
    rt.sound("powerup");
  }
}

export function autoplay(rt) {
  const turn = offCourse(rt, rt.one("player"), 0);
  const hold = Math.abs(turn) < 0.9 ? ["gas"] : [];
  if (Math.abs(turn) > 0.13) hold.push(turn < 0 ? "turnLeft" : "turnRight");
  return { hold };
}
