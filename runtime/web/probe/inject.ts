/** Starting a level in a given state. */
import type { Given } from "../game";
import { clone } from "../sim/data";
import { resolved } from "../sim/level";
import { read, write } from "../sim/refs";
import type { Play } from "./play";

export function inject(play: Play, { level, clear, spawn, set, touch }: Given): void {
  const { sim } = play;
  const { rt, def } = sim;
  if (level >= def.scenes.length) throw new Error(`There is no level ${level}; levels count from 0.`);
  play.start(def.seeds[0] as number, 1, level);
  play.origin = null;
  for (const type of clear) for (const e of rt.all(type)) rt.remove(e);
  for (const fields of spawn) rt.spawn(String(fields.type), resolved(sim, fields));
  for (const [ref, value] of Object.entries(set)) write(sim, ref, clone(read(sim, value)));
  if (!touch) return;
  const { x, y } = rt.one(touch[0]) ?? rt.spawn(touch[0], { ...rt.camera });
  rt.spawn(touch[1], { x, y, ...rt.cellAt(x, y) });
}
