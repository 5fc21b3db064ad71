import type { Entity, Hooks } from "../api";
import { clone } from "../sim/data";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { enter } from "./parts/entrance";
import { memoryOf } from "./parts/memory";
import type { Amount, EntityId, StateKey } from "./parts/params";

/** The scene's data.waves is [{type, count, every, ...fields for each}]. The next starts once the last is all gone. */
export interface Params {
  wave: StateKey; // set to the wave's number, from 1
  left: StateKey; // set to how many are alive or still to come in the level
  at?: EntityId; // they appear on one of these; without it, just off an edge
  from?: "top" | "bottom" | "left" | "right" | "around";
  rest?: Amount; // seconds before each wave, default 2
}

type Wave = Partial<Entity> & { type: string; count: number; every?: number };

export function create(p: Params, sim: Sim): Hooks {
  const rest = () => read(sim, p.rest ?? 2);
  const update: Hooks["update"] = (rt, dt) => {
    const waves: Wave[] = rt.level.waves ?? [];
    const m = memoryOf(sim, `waves.${p.wave}`, () => ({ index: 0, sent: 0, wait: rest() }));
    const wave = waves[m.index];
    if (wave) {
      const { type, count, every = 1, ...fields } = wave;
      m.wait -= dt;
      if (m.sent < count && m.wait <= 0) {
        const e = rt.spawn(type, clone(fields));
        const gate = p.at && rt.pick(rt.all(p.at));
        if (gate) Object.assign(e, { x: gate.x, y: gate.y });
        else enter(rt, e, p.from);
        Object.assign(m, { sent: m.sent + 1, wait: every });
      } else if (m.sent >= count && !rt.one(type)) Object.assign(m, { index: m.index + 1, sent: 0, wait: rest() });
    }
    const coming = waves.slice(m.index).reduce((sum, { count }) => sum + count, -m.sent);
    rt.state[p.wave] = Math.min(waves.length, m.index + 1);
    rt.state[p.left] = coming + (wave ? rt.all(wave.type).length : 0);
  };
  return { start: (rt) => update(rt, 0), update };
}
