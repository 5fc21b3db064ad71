import type { Hooks } from "../api";
import type { Sim } from "../sim/sim";
import type { Amount, EntityId, StateKey } from "./parts/params";
import { reward } from "./parts/reward";

/** When `by` touches an `entity`, that one is removed and the state goes up. */
export interface Params {
  entity: EntityId;
  by: EntityId;
  add: Record<StateKey, Amount>; // such as {"score": 10, "coins": 1}
  effect?: string; // an effect asset's id
}

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt) {
      for (const [, item] of rt.hits(p.by, p.entity)) if (item.alive) reward(sim, item, p.add, p.effect, "coin");
    },
  };
}
