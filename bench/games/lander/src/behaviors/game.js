const FEET = 20;
const STEP = 40;
const GREEN = "#5ee88a";
const RED = "#ff6b6b";
const YELLOW = "#ffd23f";

function groundAt(rt, x) {
  const ground = rt.level.ground;
  const at = rt.clamp(x / STEP, 0, ground.length - 1);
  const i = Math.min(Math.floor(at), ground.length - 2);
  return ground[i] + (ground[i + 1] - ground[i]) * (at - i);
}

function nextPad(rt, rocket) {
  return rt
    .all("pad")
    .filter((pad) => !pad.done)
    .sort((a, b) => Math.abs(a.x - rocket.x) - Math.abs(b.x - rocket.x))[0];
}

function say(rt, at, text, color) {
  rt.popup(rt.clamp(at.x, 120, rt.width - 120), Math.max(80, at.y - 50), text, color);
}

function crash(rt, rocket, reason) {
  rt.burst(rocket.x, rocket.y, "boom");
  rt.shake(0.7);
  say(rt, rocket, reason, RED);
  rt.state.lives -= 1;
  rt.state.fuel = rt.config.fuel;
  Object.assign(rocket, { x: 360, y: 120, vx: 0, vy: 0, tilt: 0, parked: false, burning: false });
}

function land(rt, rocket, pad) {
  Object.assign(rocket, { y: pad.y - 6 - FEET, vx: 0, vy: 0, tilt: 0, parked: true, burning: false });
  if (pad.done) {
    rt.sound("click");
    return;
  }
  const points = 100 * pad.bonus + Math.round(rt.state.fuel);
  pad.done = true;
  pad.color = GREEN;
  rt.state.landed += 1;
  rt.state.score += points;
  rt.state.fuel = Math.min(rt.config.fuel, rt.state.fuel + rt.config.refuel);
  rt.burst(rocket.x, pad.y - 6, "touchdown");
  say(rt, rocket, "Landed! +" + points, GREEN);
}

function fly(rt, rocket, dt) {
  const { config, state } = rt;
  const turn = rt.axis("rotateLeft", "rotateRight");
  rocket.tilt = rt.clamp(rocket.tilt + turn * config.turnSpeed * dt, -1.4, 1.4);
  rocket.vy += config.gravity * dt;
  if (rocket.burning) {
    rocket.vx += Math.sin(rocket.tilt) * config.thrust * dt;
    rocket.vy -= Math.cos(rocket.tilt) * config.thrust * dt;
    state.fuel = Math.max(0, state.fuel - config.burnRate * dt);
    if (rt.every(0.1)) rt.tone(70, 0.08);
    if (state.fuel === 0) {
      rt.sound("wrong");
      say(rt, rocket, "Tank empty!", RED);
    }
  }

  if (rocket.x <= 20) rocket.vx = Math.max(0, rocket.vx);
  if (rocket.x >= 700) rocket.vx = Math.min(0, rocket.vx);
  if (rocket.y <= 20) rocket.vy = Math.max(0, rocket.vy);
  rocket.x = rt.clamp(rocket.x, 20, 700);
  rocket.y = Math.max(20, rocket.y);

  const feet = rocket.y + FEET;
  const pad = rt
    .all("pad")
    .find((p) => rocket.vy >= 0 && Math.abs(rocket.x - p.x) <= p.w / 2 && feet >= p.y - 6 && feet <= p.y + 14);
  if (pad) {
    if (Math.hypot(rocket.vx, rocket.vy) > config.safeSpeed) crash(rt, rocket, "Too fast");
    else if (Math.abs(rocket.tilt) > config.safeTilt) crash(rt, rocket, "Not upright");
    else land(rt, rocket, pad);
  } else if (feet >= groundAt(rt, rocket.x)) {
    crash(rt, rocket, "Missed the pad");
  }
}

export function start(rt) {
  for (const { x, w, bonus } of rt.level.pads) rt.spawn("pad", { x, y: groundAt(rt, x), w, bonus });
  const rocket = rt.one("rocket");
  rocket.angle = -Math.PI / 4;
  rocket.burning = false;
}

export function update(rt, dt) {
  const rocket = rt.one("rocket");
  if (!rocket) return;
  rocket.burning = rt.held("thrust") && rt.state.fuel > 0;
  if (!rocket.parked) {
    fly(rt, rocket, dt);
  } else if (rocket.burning) {
    rocket.parked = false;
    rocket.vy = -30;
    rt.sound("jump");
  } else if (rt.state.fuel <= 0) {
    crash(rt, rocket, "Out of fuel");
  }
  rocket.angle = rocket.tilt - Math.PI / 4;
  rt.state.speed = Math.hypot(rocket.vx, rocket.vy);
}

function drawFlame(g, rocket, width, length, color) {
  const sin = Math.sin(rocket.tilt);
  const cos = Math.cos(rocket.tilt);
  const point = (side, back) => ({ x: rocket.x + side * cos - back * sin, y: rocket.y + side * sin + back * cos });
  g.poly([point(-width, 16), point(width, 16), point(0, 16 + length)], color);
}

export function draw(rt, g) {
  const rocket = rt.one("rocket");
  if (rocket && rocket.burning) {
    const length = 38 + 7 * Math.sin(rt.time * 45);
    drawFlame(g, rocket, 9, length, "#ff8c32");
    drawFlame(g, rocket, 5, length * 0.6, "#fff3b0");
  }

  const surface = rt.level.ground.map((y, i) => ({ x: i * STEP, y }));
  g.poly([...surface, { x: rt.width, y: rt.height }, { x: 0, y: rt.height }], "#5d616e");
  for (let i = 1; i < surface.length; i++) {
    const a = surface[i - 1];
    const b = surface[i];
    g.line(a.x, a.y, b.x, b.y, "#c9ccd6", { lineWidth: 3 });
    if (i % 2) g.circle(b.x, b.y + 55 + ((i * 37) % 45), 6 + ((i * 5) % 8), "#4c505c");
  }

  for (const pad of rt.all("pad")) {
    if (pad.done) g.sprite("🚩", pad.x + pad.w / 2 - 6, pad.y - 20, 28);
    else g.text("x" + pad.bonus, pad.x, pad.y + 22, { size: 20, color: YELLOW });
  }
}

export function overlay(rt, g) {
  const share = rt.clamp(rt.state.fuel / rt.config.fuel, 0, 1);
  g.text("Fuel", 20, 80, { size: 18, align: "left" });
  g.rect(150, 80, 166, 18, "#ffffff33", { radius: 6 });
  if (share > 0) g.rect(70 + 80 * share, 80, 160 * share, 12, share < 0.25 ? RED : YELLOW);

  const rocket = rt.one("rocket");
  if (!rocket || rocket.parked) return;
  const safe = rt.state.speed <= rt.config.safeSpeed && Math.abs(rocket.tilt) <= rt.config.safeTilt;
  const x = rocket.x + (rocket.x > rt.width - 110 ? -56 : 56);
  const label = Math.round(rt.state.speed) + (safe ? " ✓" : " !");
  g.text(label, x, rt.clamp(rocket.y, 20, rt.height - 20), { size: 20, color: safe ? GREEN : RED });
}

export function autoplay(rt) {
  const rocket = rt.one("rocket");
  const pad = rocket && nextPad(rt, rocket);
  if (!pad) return null;
  if (rocket.parked) return { hold: ["thrust"] };

  const dx = pad.x - rocket.x;
  const way = dx < 0 ? -1 : 1;
  const feet = rocket.y + FEET;
  const height = pad.y - 6 - feet;
  const over = Math.abs(dx) < pad.w / 2 - 6 && Math.abs(rocket.vx) < 22;
  let pace = Math.min(60, Math.abs(dx) * 0.5);
  let wantVy;
  if (over) {
    wantVy = Math.min(70, rt.config.safeSpeed * 0.5 + Math.max(0, height) * 0.4);
  } else {
    // Stay above the highest ground on the way, and slow down before any that is not yet cleared.
    let peak = Math.min(groundAt(rt, rocket.x + rocket.vx), groundAt(rt, rocket.x - way * 10));
    for (let d = 0; d <= Math.abs(dx); d += 5) {
      const y = groundAt(rt, rocket.x + way * d);
      peak = Math.min(peak, y);
      if (y < feet + 20) pace = Math.min(pace, Math.max(0, d - 20) * 0.5);
    }
    wantVy = rt.clamp((peak - 50 - feet) * 0.8, -60, 60);
  }

  const slip = way * pace - rocket.vx;
  const limit = over && height < 30 ? 0.12 : 0.6;
  const wantTilt = rt.clamp(Math.atan2(slip * 1.5, rt.config.gravity), -limit, limit);
  const slack = rt.config.turnSpeed * 0.055;
  const hold = [];
  if (wantTilt - rocket.tilt > slack) hold.push("rotateRight");
  if (wantTilt - rocket.tilt < -slack) hold.push("rotateLeft");
  const steering = Math.abs(slip) > 15 && slip * Math.sin(rocket.tilt) > 5 && rocket.vy > wantVy - 25;
  if (rocket.vy > wantVy || steering) hold.push("thrust");
  return { hold };
}

export function hint(rt) {
  const rocket = rt.one("rocket");
  const pad = rocket && nextPad(rt, rocket);
  return pad ? rt.distance(rocket, pad) + Math.max(0, rt.state.speed - rt.config.safeSpeed) : 0;
}
