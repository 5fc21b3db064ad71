/**
 * The types that a standard behaviour's `Params` may use. The reference and the wiring gate read them by name,
 * so each member stands on a line of its own.
 */
import type { Entity, Rt } from "../api";
import { read } from "../sim/refs";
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

/** Puts an entity just outside a random spot on one edge of the view. Returns the way in. */
export function enter(rt: Rt, e: Entity, from = "top"): { x: number; y: number } {
  const edge = from === "around" ? rt.pick(["top", "bottom", "left", "right"]) : from;
  const inward = {
    x: Number(edge === "left") - Number(edge === "right"),
    y: Number(edge === "top") - Number(edge === "bottom"),
  };
  e.x = rt.camera.x + (inward.x ? (-inward.x * (rt.width + e.w)) / 2 : rt.random(-0.5, 0.5) * (rt.width - e.w));
  e.y = rt.camera.y + (inward.y ? (-inward.y * (rt.height + e.h)) / 2 : rt.random(-0.5, 0.5) * (rt.height - e.h));
  return inward;
}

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
