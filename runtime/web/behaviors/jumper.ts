import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { memoryOf } from "./parts/memory";
import type { Amount, ControlId, EntityId } from "./parts/params";

/** Forgiving jumps for an entity whose body has gravity. Holding the key jumps higher. Add a mover to run. */
export interface Params {
  entity: EntityId;
  control: ControlId;
  height: Amount; // of a full jump, in pixels
  airJumps?: Amount; // default 0
}

/** A jump still counts this long after leaving a ledge, and may be pressed this long before landing. */
const GRACE = 0.1;
const SHORT_HOP = 0.55;

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt, dt) {
      const e = rt.one(p.entity);
      if (!e) return;
      const m = memoryOf(sim, `jumper.${p.entity}`, () => ({ ledge: 0, wish: 0, spare: 0, rising: false }));
      m.ledge = e.grounded ? GRACE : Math.max(0, m.ledge - dt);
      m.wish = rt.pressed(p.control) ? GRACE : Math.max(0, m.wish - dt);
      if (e.grounded) m.spare = read(sim, p.airJumps ?? 0);
      if (m.wish > 0 && (m.ledge > 0 || m.spare > 0)) {
        if (m.ledge === 0) m.spare--;
        e.vy = -Math.sqrt(2 * read(sim, sim.typeOf(e.type).body?.gravity ?? 0) * read(sim, p.height));
        Object.assign(m, { ledge: 0, wish: 0, rising: true });
        rt.sound("jump");
      } else if (m.rising && (e.vy >= 0 || !rt.held(p.control))) {
        if (e.vy < 0) e.vy *= SHORT_HOP;
        m.rising = false;
      }
    },
  };
}
