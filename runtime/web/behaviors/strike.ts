import type { Entity, Hooks, Rt } from "../api";
import type { Sim } from "../sim/sim";
import { DT } from "../sim/world";
import type { Amount, EntityId, StateKey } from "./parts/params";
import { reward } from "./parts/reward";

/** A shot takes its `damage` from a target's `hp` (both default 1). At 0 the target goes and pays `add` times its `worth`. */
export interface Params {
  shot: EntityId;
  targets: EntityId[];
  add?: Record<StateKey, Amount>;
  effect?: string;
  keep?: boolean; // the shot stays, as a ball does
  drop?: EntityId; // a beaten target leaves as many of these as its `drops`, default 1
}

const SCATTER = 18;

/** The solids that a body met last. A fast one bounces and is clear again within a tick, so this retraces its way. */
function solidsMet(sim: Sim, shot: Entity): Entity[] {
  const { rt } = sim;
  const pixels = Math.ceil((Math.abs(shot.vx) + Math.abs(shot.vy)) * DT) || 1;
  const near = sim.solidTypes
    .flatMap(rt.all)
    .filter((s) => s !== shot && rt.distance(s, shot) < s.w + s.h + shot.w + shot.h + pixels);
  for (let back = 0; near.length && back <= pixels; back++) {
    const ago = (DT * back) / pixels;
    const then = { ...shot, x: shot.x - shot.vx * ago, y: shot.y - shot.vy * ago };
    const met = near.filter((solid) => rt.overlaps(then, solid));
    if (met.length) return met;
  }
  return [];
}

function leave(rt: Rt, { x, y, drops = 1 }: Entity, type: string): void {
  const off = () => (drops > 1 ? rt.random(-SCATTER, SCATTER) : 0);
  for (let i = 0; i < drops; i++) rt.spawn(type, { x: x + off(), y: y + off() });
  if (drops > 1) rt.shake(0.2);
}

export function create(p: Params, sim: Sim): Hooks {
  const contacts = (rt: Rt, type: string): [Entity, Entity][] => {
    if (!sim.typeOf(p.shot).body || !sim.typeOf(type).collider.solid) return rt.hits(p.shot, type);
    return rt
      .all(p.shot)
      .flatMap((shot) => solidsMet(sim, shot).map((solid): [Entity, Entity] => [shot, solid]))
      .filter(([, solid]) => solid.type === type);
  };
  return {
    update(rt) {
      for (const type of p.targets) {
        for (const [shot, target] of contacts(rt, type)) {
          if (!shot.alive || !target.alive || rt.time < target.struckUntil) continue;
          if (p.keep) target.struckUntil = rt.time + 0.1;
          else rt.remove(shot);
          target.hp = (target.hp ?? 1) - (shot.damage ?? 1);
          rt.flash(target);
          if (target.hp > 0) continue;
          reward(sim, target, p.add ?? {}, p.effect, "explode");
          if (p.drop) leave(rt, target, p.drop);
        }
      }
    },
  };
}
