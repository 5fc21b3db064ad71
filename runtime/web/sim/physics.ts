/** Movement and contact. Solids are boxes, and they stop only entities that have a body. */
import type { Entity } from "../api";
import type { EntityType } from "../game";
import { read } from "./refs";
import type { Sim } from "./sim";
import { DT } from "./world";

type Collider = EntityType["collider"];
type Body = NonNullable<EntityType["body"]>;

/** A body resting against a solid counts as touching it. */
const SKIN = 0.5;
const GONE = 100;
const { abs, max, min } = Math;

export function touching(a: Entity, of: Collider, b: Entity, other: Collider): boolean {
  const solid = of.solid || other.solid;
  const skin = solid ? SKIN : 0;
  const dx = abs(a.x - b.x);
  const reachX = (a.w * of.scale + b.w * other.scale) / 2;
  if (!(dx < reachX + skin)) return false;
  const dy = abs(a.y - b.y);
  const reachY = (a.h * of.scale + b.h * other.scale) / 2;
  if (!(dy < reachY + skin)) return false;
  if (solid) return dx < reachX || dy < reachY;
  const radius = (rounding(a, of) + rounding(b, other)) / 2;
  const cornerX = max(0, dx - reachX + radius);
  const cornerY = max(0, dy - reachY + radius);
  return cornerX * cornerX + cornerY * cornerY <= radius * radius;
}

const rounding = (e: Entity, of: Collider) => (of.shape === "circle" ? min(e.w, e.h) * of.scale : 0);

const near: Entity[] = [];

function moveAmongSolids(sim: Sim, e: Entity, scale: number, bounce: number): void {
  const halfW = (e.w * scale) / 2;
  const halfH = (e.h * scale) / 2;
  const reach = (abs(e.vx) + abs(e.vy)) * DT + 8;
  near.length = 0;
  for (const type of sim.solidTypes) {
    for (const s of sim.world.entities[type] as Entity[]) {
      if (abs(s.x - e.x) < halfW + s.w + reach && abs(s.y - e.y) < halfH + s.h + reach && s !== e) near.push(s);
    }
  }
  // Small steps keep a fast body from passing through a thin wall.
  const steps = near.length ? min(16, Math.ceil((reach - 8) / max(4, min(halfW, halfH)))) || 1 : 1;
  for (let step = 0; step < steps; step++) {
    e.x += (e.vx * DT) / steps;
    for (const s of near) {
      const { scale: size, oneWay } = sim.typeOf(s.type).collider;
      const depthX = halfW + (s.w * size) / 2 - abs(e.x - s.x);
      const depthY = halfH + (s.h * size) / 2 - abs(e.y - s.y);
      // A shallow overlap from above or below is a moving floor or ceiling, which the y pass settles.
      if (oneWay || depthX <= 1e-6 || depthY <= 1e-6 + abs(s.vy) * DT) continue;
      e.wall = s.x > e.x ? 1 : -1;
      e.x -= e.wall * depthX;
      if (e.vx * e.wall > 0) e.vx = -e.vx * bounce || 0;
    }
    const feet = e.y + halfH;
    e.y += (e.vy * DT) / steps;
    for (const s of near) {
      const { scale: size, oneWay } = sim.typeOf(s.type).collider;
      const top = s.y - (s.h * size) / 2;
      const riding = e.vy >= 0 && s.vy > 0 && abs(feet - top) <= s.vy * DT + 1e-6;
      const depthY = halfH + (s.h * size) / 2 - abs(e.y - s.y);
      if (halfW + (s.w * size) / 2 - abs(e.x - s.x) <= 1e-6 || (depthY <= 1e-6 && !riding)) continue;
      if (oneWay && (e.vy < 0 || feet > top + 1 + abs(s.vy) * DT)) continue;
      const side = s.y > e.y ? 1 : -1;
      e.y -= side * depthY;
      if (e.vy * side > 0) e.vy = -e.vy * bounce || 0;
      if (side > 0 && !e.grounded) {
        e.grounded = true;
        e.x += s.vx * DT;
      }
    }
  }
}

function meetEdges(sim: Sim, e: Entity, edges: Body["edges"], bounce: number): void {
  const { width, height } = sim.bounds;
  if (edges === "wrap") {
    e.x -= Math.floor(e.x / width) * width;
    e.y -= Math.floor(e.y / height) * height;
  } else if (edges === "remove") {
    // Only what is leaving goes, so things may be spawned off screen and fly in.
    const leaving = (at: number, speed: number, size: number, from: number, to: number) =>
      (at < from - size - GONE && speed <= 0) || (at > to + size + GONE && speed >= 0);
    const { x, y } = sim.world.camera;
    const screen = sim.def.screen;
    const outX = leaving(e.x, e.vx, e.w, min(0, x - screen.width / 2), max(width, x + screen.width / 2));
    const outY = leaving(e.y, e.vy, e.h, min(0, y - screen.height / 2), max(height, y + screen.height / 2));
    if ((outX && e.vx !== 0) || (outY && e.vy !== 0)) e.alive = false;
  } else {
    const keep = edges === "bounce" ? bounce || 1 : 0;
    const sideX = e.x < e.w / 2 ? -1 : e.x > width - e.w / 2 ? 1 : 0;
    const sideY = e.y < e.h / 2 ? -1 : e.y > height - e.h / 2 ? 1 : 0;
    if (sideX) {
      e.x = sideX < 0 ? e.w / 2 : width - e.w / 2;
      e.wall = sideX;
      if (e.vx * sideX > 0) e.vx = -e.vx * keep || 0;
    }
    if (sideY) {
      e.y = sideY < 0 ? e.h / 2 : height - e.h / 2;
      e.grounded ||= sideY > 0;
      if (e.vy * sideY > 0) e.vy = -e.vy * keep || 0;
    }
  }
}

/** Solids go first, so that a rider meets its platform where the platform now is. */
export function move(sim: Sim): void {
  for (const name of sim.moveOrder) {
    const list = sim.world.entities[name] as Entity[];
    if (!list.length) continue;
    const { body, collider } = sim.typeOf(name);
    const gravity = body ? read(sim, body.gravity) : 0;
    const keep = body ? max(0, 1 - read(sim, body.drag) * DT) : 1;
    const bounce = body ? read(sim, body.bounce) : 0;
    let removed = false;
    for (const e of list) {
      if (body) {
        e.vx *= keep;
        e.vy = (e.vy + gravity * DT) * keep;
        e.grounded = false;
        e.wall = 0;
        moveAmongSolids(sim, e, collider.scale, bounce);
        if (body.edges !== "none") meetEdges(sim, e, body.edges, bounce);
      } else if (e.vx !== 0 || e.vy !== 0) {
        e.x += e.vx * DT;
        e.y += e.vy * DT;
      }
      if (e.life > 0) {
        e.life -= DT;
        if (e.life <= 0) e.alive = false;
      }
      removed ||= !e.alive;
    }
    if (removed) sim.world.entities[name] = list.filter((e) => e.alive);
  }
}
