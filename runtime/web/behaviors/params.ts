/**
 * The types that a standard behaviour's `Params` may use. The reference and the wiring gate read them by name,
 * so each member stands on a line of its own.
 */
import type { Sim } from "../sim/sim";

/** A number, or a reference such as "$config.speed". */
export type Amount = number | string;
export type EntityId = string;
export type ControlId = string;
export type StateKey = string;

/** A behaviour's own part of the world, made on first use in each level. */
export function memoryOf<T>(sim: Sim, key: string, fresh: () => T): T {
  sim.world.memory[key] ??= fresh();
  return sim.world.memory[key] as T;
}

/** Moves `value` toward `target` by at most `step`. */
export const approach = (value: number, target: number, step: number): number =>
  value + Math.max(-step, Math.min(step, target - value));
