/** Reading a world for what must not be in it, and for where two worlds differ. */
import { hash } from "../sim/data";
import { show } from "../sim/mistakes";
import type { World } from "../sim/world";

type Fields = Record<string, unknown>;
const MAX_VALUES = 300_000;
const MOTION = ["x", "y", "w", "h", "vx", "vy"] as const;

const named = (path: (string | number)[]) =>
  path
    .join(".")
    .replace(/^(state|level|camera)/, "rt.$1")
    .replace(/^entities\.([\w-]+)\.\d+/, 'a "$1" entity\'s ')
    .replace("'s .", "'s ");

export function audit(world: World): void {
  const seen = new Set<unknown>();
  const path: (string | number)[] = [];
  let count = 0;
  const look = (key: string | number, item: unknown): void => {
    if (++count > MAX_VALUES) throw new Error(`${named(path.slice(0, 2))} grows without bound.`);
    if (typeof item === "object") {
      if (item === null || seen.has(item)) return;
      path.push(key);
      visit(item);
      path.pop();
    } else if (typeof item === "number") {
      if (Number.isNaN(item)) {
        throw new Error(`${named([...path, key])} became NaN. Something undefined was used in arithmetic.`);
      }
    } else if (typeof item === "function") {
      throw new Error(
        `${named([...path, key])} is a function. Keep plain data: store a name, and look the function up.`,
      );
    }
  };
  // Walking a list by its keys would turn every index into a string.
  const visit = (value: object): void => {
    seen.add(value);
    const fields = value instanceof Map || value instanceof Set ? [...value.values()] : value;
    if (!Array.isArray(fields)) for (const key in fields) look(key, (fields as Fields)[key]);
    else if (fields.length > MAX_VALUES) for (const key in fields) look(key, fields[key]);
    else for (let i = 0; i < fields.length; i++) if (fields[i] !== undefined) look(i, fields[i]);
  };
  visit(world);
  for (const list of Object.values(world.entities)) {
    for (const e of list) {
      for (const key of MOTION) {
        if (!Number.isFinite(e[key])) throw new Error(`a "${e.type}" entity's ${key} became ${show(e[key])}.`);
      }
    }
  }
}

export function difference(a: unknown, b: unknown, path: string[] = []): string {
  if (typeof a === "object" && typeof b === "object" && a && b && path.length < 8) {
    for (const key of new Set(["state", "entities", ...Object.keys(a), ...Object.keys(b)])) {
      const [left, right] = [(a as Fields)[key], (b as Fields)[key]];
      if (hash(left) !== hash(right)) return difference(left, right, [...path, key]);
    }
  }
  return `${named(path)} was ${show(a)} one time and ${show(b)} the other`;
}
