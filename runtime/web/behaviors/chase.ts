import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import type { Amount, EntityId } from "./parts/params";

/** Heads straight for the first `target`. An entity's own `speed` field comes first. */
export interface Params {
  entity: EntityId;
  target: EntityId;
  speed: Amount;
  sight?: Amount; // stands still beyond this distance
}

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt) {
      const target = rt.one(p.target);
      if (!target) return;
      for (const e of rt.all(p.entity)) {
        const gap = rt.distance(e, target);
        const pull = gap > 1 && gap < read(sim, p.sight ?? Infinity) ? (e.speed ?? read(sim, p.speed)) / gap : 0;
        e.vx = (target.x - e.x) * pull;
        e.vy = (target.y - e.y) * pull;
        e.flip = e.vx > 0;
      }
    },
  };
}
