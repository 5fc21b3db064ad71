import type { Entity } from "../../api";
import { read } from "../../sim/refs";
import type { Sim } from "../../sim/sim";
import type { Amount } from "./params";

/** Removes an entity that was collected or beaten, and pays for it. */
export function reward(
  sim: Sim,
  e: Entity,
  add: Record<string, Amount>,
  effect: string | undefined,
  sound: string,
): void {
  const { rt } = sim;
  const amounts = Object.entries(add).map(([key, amount]) => [key, read(sim, amount) * (e.worth ?? 1)] as const);
  for (const [key, amount] of amounts) rt.state[key] += amount;
  rt.remove(e);
  rt.burst(e.x, e.y, effect ?? (e.asset ? undefined : e.color));
  if (!effect) rt.sound(sound);
  if (amounts[0]) rt.popup(e.x, e.y, `+${amounts[0][1]}`);
}
