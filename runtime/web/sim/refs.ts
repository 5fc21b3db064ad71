/** References such as "$state.lives", and conditions on them: the vocabulary of rules, the HUD and claims. */
import type { Condition } from "../game";
import type { Sim } from "./sim";
import { DT } from "./world";

type Fields = Record<string, unknown>;
const paths = new Map<string, string[]>();

export const isRef = (value: unknown): value is string => typeof value === "string" && /^\$[a-z]+(\.|$)/.test(value);

function parts(ref: string): string[] {
  let path = paths.get(ref);
  if (!path) {
    path = isRef(ref) ? ref.slice(1).split(".") : [];
    paths.set(ref, path);
  }
  return path;
}

function follow(sim: Sim, path: string[], length: number): unknown {
  const { world } = sim;
  const name = path[1] as string;
  let value: unknown;
  switch (path[0]) {
    case "time":
      return world.tick * DT;
    case "status":
      return world.status;
    case "ending":
      return world.ending;
    case "count":
      return world.entities[name]?.length;
    case "config":
      return sim.game.config[name]?.value;
    case "level": // the scene as written comes first, so that code cannot move a level's goal
      value = name in sim.scene.data ? sim.scene.data : world.level;
      break;
    case "state":
      value = world.state;
      break;
    case "entity":
      value = { [name]: world.entities[name]?.[0] };
  }
  for (let i = 1; i < length; i++) value = (value as Fields | undefined)?.[path[i] as string];
  return value;
}

/** A reference's value; anything else stands for itself. */
export function read<T = number>(sim: Sim, value: unknown): T {
  if (typeof value !== "string" || value[0] !== "$") return value as T;
  const path = parts(value);
  return (path.length ? follow(sim, path, path.length) : value) as T;
}

export function write(sim: Sim, ref: string, value: unknown): void {
  const path = parts(ref);
  if (path[0] === "time") {
    sim.world.tick = Math.round(Number(value) / DT);
    return;
  }
  const owner = path[0] === "state" || path[0] === "entity" ? follow(sim, path, path.length - 1) : null;
  if (typeof owner !== "object" || !owner) throw new Error(`${ref} cannot be set, because nothing holds it.`);
  (owner as Fields)[path.at(-1) as string] = value;
}

export function holds(sim: Sim, [ref, comparison, operand]: Condition): boolean {
  const left = read(sim, ref);
  const right = read(sim, operand);
  switch (comparison) {
    case "==":
      return (left ?? null) === right;
    case "!=":
      return (left ?? null) !== right;
    case "<":
      return left < right;
    case "<=":
      return left <= right;
    case ">":
      return left > right;
    default:
      return left >= right;
  }
}
