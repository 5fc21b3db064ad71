import type { Entity, Hooks, Rt } from "../api";
import { atan2, cos, sin } from "../sim/exact";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import type { Amount, ControlId, EntityId } from "./parts/params";

/** Each entity fires shots. Its own fields `every`, `range`, `shots` and `damage`, if set, come before these. */
export interface Params {
  entity: EntityId;
  shot: EntityId;
  every: Amount;
  speed: Amount;
  aim: "up" | "down" | "left" | "right" | "angle" | "pointer" | "nearest";
  targets?: EntityId[]; // for "nearest"
  control?: ControlId; // fires while held; without it, by itself
  range?: Amount;
  shots?: Amount; // in a fan
}

const ANGLES: Record<string, number> = { right: 0, down: Math.PI / 2, left: Math.PI, up: -Math.PI / 2 };
const FAN = 0.16;

export function create(p: Params, sim: Sim): Hooks {
  function aim(rt: Rt, e: Entity, range: number): number | undefined {
    if (p.aim !== "nearest" && p.aim !== "pointer") return ANGLES[p.aim] ?? e.angle;
    const target = p.aim === "pointer" ? rt.pointer : rt.nearest(e, ...(p.targets ?? []));
    const inRange = target && (p.aim === "pointer" || rt.distance(e, target) <= range);
    return inRange ? atan2(target.y - e.y, target.x - e.x) : undefined;
  }
  return {
    update(rt, dt) {
      const speed = read(sim, p.speed);
      for (const e of rt.all(p.entity)) {
        const every = e.every ?? read(sim, p.every);
        // Guns that fire by themselves start out of step with each other.
        e.reload = Math.max(0, (e.reload ?? (p.control ? 0 : rt.random(every))) - dt);
        if (e.reload > 0 || (p.control && !rt.held(p.control))) continue;
        const range = e.range ?? read(sim, p.range ?? rt.width + rt.height);
        const heading = aim(rt, e, range);
        if (heading === undefined) continue;
        e.reload = every;
        const shots = e.shots ?? read(sim, p.shots ?? 1);
        for (let i = 0; i < shots; i++) {
          const angle = heading + (i - (shots - 1) / 2) * FAN;
          const motion = { vx: cos(angle) * speed, vy: sin(angle) * speed, life: (range * 1.2) / speed };
          const shot = rt.spawn(p.shot, { x: e.x, y: e.y, angle, ...motion });
          if (e.damage !== undefined) shot.damage = e.damage;
        }
        if (e.type === sim.def.player || p.control) rt.sound("shoot");
      }
    },
  };
}
