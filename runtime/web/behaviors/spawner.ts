import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { enter } from "./parts/entrance";
import { memoryOf } from "./parts/memory";
import type { Amount, EntityId } from "./parts/params";

/** Sends entities in from a random spot on one edge of the screen. Give them body.edges "remove". */
export interface Params {
  entity: EntityId;
  every: Amount; // mean seconds between two
  speed: Amount;
  from?: "top" | "bottom" | "left" | "right" | "around"; // default "top"
  pace?: Amount; // multiplies the rate and the speed, such as "$level.pace"
}

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt, dt) {
      const pace = read(sim, p.pace ?? 1);
      const pause = () => (read(sim, p.every) / pace) * rt.random(0.7, 1.3);
      const m = memoryOf(sim, `spawner.${p.entity}.${p.from}`, () => ({ wait: pause() / 2 }));
      m.wait -= dt;
      if (m.wait > 0) return;
      m.wait = pause();
      const e = rt.spawn(p.entity);
      const inward = enter(rt, e, p.from);
      const speed = read(sim, p.speed) * pace * rt.random(0.85, 1.15);
      Object.assign(e, { vx: inward.x * speed, vy: inward.y * speed, flip: inward.x > 0 });
    },
  };
}
