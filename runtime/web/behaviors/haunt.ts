import type { Hooks } from "../api";
import type { Sim } from "../sim/sim";
import * as chase from "./chase";
import * as health from "./health";
import { enter } from "./parts/entrance";
import type { Amount, EntityId, StateKey } from "./parts/params";

/** Now and then an `entity` comes in from above and chases `target` for a while, through walls. A touch costs a life. */
export interface Params {
  entity: EntityId;
  target: EntityId;
  lives: StateKey;
  speed: Amount;
}

const [EVERY_SECONDS, STAYS_SECONDS] = [11, 9];

export function create({ entity, target, lives, speed }: Params, sim: Sim): Hooks {
  const chasing = chase.create({ entity, target, speed }, sim);
  const hurting = health.create({ entity: target, hazards: [entity], lives, consume: true }, sim);
  return {
    update(rt, dt) {
      if (rt.every(EVERY_SECONDS) || sim.world.tick === 1) enter(rt, rt.spawn(entity, { life: STAYS_SECONDS }));
      for (const e of rt.all(entity)) if (e.life > 0) e.alpha = Math.min(1, e.life);
      chasing.update?.(rt, dt);
      hurting.update?.(rt, dt);
    },
  };
}
