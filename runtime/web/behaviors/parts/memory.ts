import type { Sim } from "../../sim/sim";

/** A behaviour's own part of the world, made on first use in each level. */
export function memoryOf<T>(sim: Sim, key: string, fresh: () => T): T {
  sim.world.memory[key] ??= fresh();
  return sim.world.memory[key] as T;
}
