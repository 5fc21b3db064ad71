import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import type { Amount, EntityId, StateKey } from "./params";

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
      for (const [, item] of rt.hits(p.by, p.entity)) {
        if (!item.alive) continue;
        rt.remove(item);
        for (const key in p.add) rt.state[key] += read(sim, p.add[key]);
        rt.burst(item.x, item.y, p.effect);
        if (!p.effect) rt.sound("coin");
        rt.popup(item.x, item.y, `+${read(sim, Object.values(p.add)[0])}`);
      }
    },
  };
}
