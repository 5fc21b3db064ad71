import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { memoryOf } from "./parts/memory";
import type { Amount, EntityId, StateKey } from "./parts/params";

/** Touching a hazard costs one life, and then the entity blinks, safe while its `safe` seconds are above 0. */
export interface Params {
  entity: EntityId;
  hazards: EntityId[];
  lives: StateKey;
  safeFor?: Amount; // default 1.2
  consume?: boolean; // the hazard is removed
}

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt, dt) {
      const clock = memoryOf(sim, `health.${p.entity}`, () => ({ tick: 0 }));
      for (const e of rt.all(p.entity)) {
        // Several of these may guard one entity, and its safety must run down only once a tick.
        if (clock.tick !== sim.world.tick) e.safe = Math.max(0, (e.safe ?? 0) - dt);
        e.alpha = Math.floor(e.safe * 10) % 2 ? 0.35 : 1;
      }
      clock.tick = sim.world.tick;
      for (const type of p.hazards) {
        for (const [e, hazard] of rt.hits(p.entity, type)) {
          if (e.safe > 0) continue;
          e.safe = read(sim, p.safeFor ?? 1.2);
          rt.state[p.lives] -= 1;
          if (p.consume) rt.remove(hazard);
          rt.flash(e);
          rt.burst(e.x, e.y, "#ff5d5d");
          rt.sound("hit");
          rt.shake();
        }
      }
    },
  };
}
