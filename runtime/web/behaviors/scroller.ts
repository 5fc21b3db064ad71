import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import type { Amount, EntityId } from "./parts/params";

/** The camera runs right with an entity, without end. Spawn what is to come beyond the view, from your own code. */
export interface Params {
  entity: EntityId;
  lead: Amount; // pixels from it to the view's centre
  floor?: EntityId; // kept under it
  passing: EntityId[]; // removed once left behind
}

/** A shake shows a little past the edge. */
const MARGIN = 40;

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt) {
      const e = rt.one(p.entity);
      if (!e) return;
      rt.camera.x = e.x + read(sim, p.lead);
      if (p.floor) for (const floor of rt.all(p.floor)) floor.x = e.x;
      const behind = rt.camera.x - rt.width / 2 - MARGIN;
      for (const thing of p.passing.flatMap(rt.all)) if (thing.x + thing.w / 2 < behind) rt.remove(thing);
    },
  };
}
