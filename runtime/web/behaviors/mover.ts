import type { Hooks, Rt } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { memoryOf } from "./parts/memory";
import type { Amount, ControlId, EntityId } from "./parts/params";

/** Steers an entity with keys, by setting its vx, vy and flip each tick. Name the controls for the directions that it may take. */
export interface Params {
  entity: EntityId;
  speed: Amount;
  left?: ControlId;
  right?: ControlId;
  up?: ControlId;
  down?: ControlId;
  pointer?: boolean; // also runs to the held pointer; declare a "pointer" control
  hover?: boolean; // or jumps to the pointer whenever that moves, as a paddle does
}

/** Moves `value` toward `target` by at most `step`. */
const approach = (value: number, target: number, step: number): number =>
  value + Math.max(-step, Math.min(step, target - value));

export function create(p: Params, sim: Sim): Hooks {
  // A pointer at rest leaves the entity to the keys.
  const hover = (rt: Rt) => {
    const last = memoryOf(sim, `mover.${p.entity}`, () => ({ x: rt.width / 2, y: rt.height / 2 }));
    const { x, y } = rt.pointer;
    for (const e of rt.all(p.entity)) {
      if ((p.left || p.right) && x !== last.x) e.x = x;
      if ((p.up || p.down) && y !== last.y) e.y = y;
    }
    Object.assign(last, { x, y });
  };
  return {
    update(rt, dt) {
      if (p.hover) hover(rt);
      const speed = read(sim, p.speed);
      const held = (id?: string) => Number(id !== undefined && rt.held(id));
      for (const e of rt.all(p.entity)) {
        let dx = held(p.right) - held(p.left);
        let dy = held(p.down) - held(p.up);
        if (p.pointer && rt.pointer.down) {
          dx = p.left || p.right ? rt.clamp((rt.pointer.x - e.x) / (speed * 0.1), -1, 1) : 0;
          dy = p.up || p.down ? rt.clamp((rt.pointer.y - e.y) / (speed * 0.1), -1, 1) : 0;
        }
        const scale = speed / Math.max(1, Math.sqrt(dx * dx + dy * dy));
        if (p.left || p.right) e.vx = approach(e.vx, dx * scale, speed * 14 * dt);
        if (p.up || p.down) e.vy = approach(e.vy, dy * scale, speed * 14 * dt);
        if (Math.abs(dx) > 0.1) e.flip = dx > 0;
      }
    },
  };
}
