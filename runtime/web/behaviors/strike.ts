import type { Hooks } from "../api";
import type { Sim } from "../sim/sim";
import type { Amount, EntityId, StateKey } from "./parts/params";
import { reward } from "./parts/reward";

/** A shot takes its `damage` from a target's `hp` (both default 1). At 0 the target goes and pays `add` times its `worth`. */
export interface Params {
  shot: EntityId;
  targets: EntityId[];
  add?: Record<StateKey, Amount>;
  effect?: string;
  keep?: boolean; // the shot stays, as a ball does
}

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt) {
      for (const type of p.targets) {
        for (const [shot, target] of rt.hits(p.shot, type)) {
          if (!shot.alive || !target.alive || rt.time < target.struckUntil) continue;
          if (p.keep) target.struckUntil = rt.time + 0.1;
          else rt.remove(shot);
          target.hp = (target.hp ?? 1) - (shot.damage ?? 1);
          rt.flash(target);
          if (target.hp <= 0) reward(sim, target, p.add ?? {}, p.effect, "explode");
        }
      }
    },
  };
}
