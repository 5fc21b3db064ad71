import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { type Amount, type EntityId, memoryOf } from "./params";

/** Sends entities in from a random spot on one edge of the screen. Give them body.edges "remove". */
export interface Params {
  entity: EntityId;
  every: Amount; // mean seconds between two
  speed: Amount;
  from?: "top" | "bottom" | "left" | "right" | "around"; // default "top"
  pace?: Amount; // multiplies the rate and the speed, such as "$level.pace"
}

const EDGES = ["top", "bottom", "left", "right"];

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
      const edge = p.from === "around" ? rt.pick(EDGES) : (p.from ?? "top");
      const inward = edge === "top" || edge === "left" ? 1 : -1;
      const speed = inward * read(sim, p.speed) * pace * rt.random(0.85, 1.15);
      if (edge === "top" || edge === "bottom") {
        e.x = rt.camera.x + rt.random(-0.5, 0.5) * (rt.width - e.w);
        e.y = rt.camera.y - (inward * (rt.height + e.h)) / 2;
        e.vy = speed;
      } else {
        e.x = rt.camera.x - (inward * (rt.width + e.w)) / 2;
        e.y = rt.camera.y + rt.random(-0.5, 0.5) * (rt.height - e.h);
        e.vx = speed;
        e.flip = speed > 0;
      }
    },
  };
}
