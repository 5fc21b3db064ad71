/** Showing a recorded play at a pace that a person can follow. */
import type { Input } from "../api";
import { sustained } from "../sim/input";
import type { Sim } from "../sim/sim";

export interface Recording {
  seed: number;
  luck: number;
  inputs: [number, Input][];
}

/** A bot takes ten turns a second, so the clock stands still for this many ticks before each. */
const THINKING_TICKS = 24;
const READING_TICKS = 120;

export const isEvent = (input: Input): boolean => Object.keys(input).some((key) => key !== "hold" && key !== "pointer");

/** The input for each tick, or null while the viewer is given time to look. */
export function* rerun(sim: Sim, { inputs }: Recording): Generator<Input | null> {
  const { tickModel, goalKind } = sim.game.profile;
  const pause = goalKind === "ending" ? READING_TICKS : tickModel === "turn-based" ? THINKING_TICKS : 0;
  for (const [ticks, input] of inputs) {
    const spot = input.tap ?? input.drag;
    if (spot) sim.onEffect?.({ kind: "popup", x: spot.x, y: spot.y, text: "◉", color: "#ffffff" });
    for (let tick = 0; isEvent(input) && tick < pause; tick++) yield null;
    for (let tick = 0; tick < ticks; tick++) yield tick ? sustained(input) : input;
  }
}
