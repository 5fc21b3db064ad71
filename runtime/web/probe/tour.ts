/** A watchful pass along a recording, which keeps moments for the gates that need a game in mid-play. */
import type { Input } from "../api";
import { listed } from "../sim/input";
import type { Sim } from "../sim/sim";
import { Play, type Recording, type Save } from "./play";
import type { Witness } from "./witness";

export interface Moment {
  save: Save;
  /** What the recording did next. */
  input: Input;
}

export interface Tour {
  /** Evenly spread, from the first tick. */
  spread: Moment[];
  levelStarts: Save[];
  /** By key control, or by input field for the other kinds: moments at which it was used. */
  uses: Map<string, Moment[]>;
}

const SPREAD = 16;
const USES = 4;

export function tour(sim: Sim, witness: Witness, recording: Recording): Tour {
  const total = recording.inputs.reduce((sum, [ticks]) => sum + ticks, 0);
  const play = new Play(sim, witness, "the proof");
  const found: Tour = { spread: [], levelStarts: [], uses: new Map() };
  play.follow(recording, ({ hold, press, ...events }) => {
    if (sim.world.status !== "playing") return;
    let kept: Moment | undefined;
    const moment = () => (kept ??= { save: play.save(), input: { hold, press, ...events } });
    if (sim.world.levelIndex === found.levelStarts.length) found.levelStarts.push(moment().save);
    if (play.tally.ticks >= (found.spread.length * total) / SPREAD) found.spread.push(moment());
    const fields = Object.entries(events).flatMap(([field, value]) => (value === undefined ? [] : field));
    for (const name of [...listed(hold), ...listed(press)].map((id) => `key ${id}`).concat(fields)) {
      const uses = found.uses.get(name) ?? [];
      found.uses.set(name, uses);
      if (uses.length < USES && play.tally.ticks >= (uses.at(-1)?.save.ticks ?? -60) + 60) uses.push(moment());
    }
  });
  if (!found.spread.length) found.spread.push({ save: play.start(recording.seed, recording.luck).save(), input: {} });
  return found;
}
