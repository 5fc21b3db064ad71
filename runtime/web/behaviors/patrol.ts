import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import type { Amount, EntityId } from "./parts/params";

/** Goes to and fro, turning at walls, at ledges, and `range` pixels from where it began. */
export interface Params {
  entity: EntityId;
  speed: Amount;
  range?: Amount;
  axis?: "x" | "y"; // default "x"
}

export function create(p: Params, sim: Sim): Hooks {
  const axis = p.axis ?? "x";
  return {
    update(rt) {
      const range = read(sim, p.range ?? Infinity);
      for (const e of rt.all(p.entity)) {
        e.home ??= e[axis];
        e.heading ??= -1;
        const floorAhead = () =>
          sim.solidTypes.some((type) => rt.at(e.x + (e.heading * e.w) / 2, e.y + e.h / 2 + 4, type));
        const blocked = axis === "x" ? e.wall === e.heading || (e.grounded && !floorAhead()) : e.vy === 0;
        if (blocked || (e[axis] - e.home) * e.heading >= range) e.heading *= -1;
        e[`v${axis}`] = e.heading * read(sim, p.speed);
        e.flip = axis === "x" && e.heading > 0;
      }
    },
  };
}
