/** Cloning and hashing of the world's data. Two references to one object stay one object. */
import { mix } from "./random";

type Fields = Record<string, unknown>;

/** A frozen record of plain values, such as a grid's square. It cannot change, so copies of the world share it. */
function isConstant(value: object): boolean {
  if (Array.isArray(value) || !Object.isFrozen(value) || Object.getPrototypeOf(value) !== Object.prototype)
    return false;
  for (const key in value) if (typeof (value as Fields)[key] === "object") return false;
  return true;
}

export function clone<T>(value: T, seen = new Map<unknown, unknown>()): T {
  if (typeof value !== "object" || value === null || isConstant(value)) return value;
  if (seen.has(value)) return seen.get(value) as T;
  let copy: unknown;
  if (Array.isArray(value)) {
    const list = value.slice();
    seen.set(value, list);
    for (let i = 0; i < list.length; i++) if (typeof list[i] === "object") list[i] = clone(list[i], seen);
    copy = list;
  } else if (value instanceof Map) {
    const map = new Map();
    seen.set(value, map);
    for (const [key, item] of value) map.set(clone(key, seen), clone(item, seen));
    copy = map;
  } else if (value instanceof Set) {
    const set = new Set();
    seen.set(value, set);
    for (const item of value) set.add(clone(item, seen));
    copy = set;
  } else if (ArrayBuffer.isView(value)) {
    copy = (value as unknown as Uint8Array).slice();
    seen.set(value, copy);
  } else {
    const fields = { ...value } as Fields;
    const kind = Object.getPrototypeOf(value);
    if (kind !== Object.prototype) Object.setPrototypeOf(fields, kind);
    seen.set(value, fields);
    for (const key in fields) if (typeof fields[key] === "object") fields[key] = clone(fields[key], seen);
    copy = fields;
  }
  return copy as T;
}

const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);

/** A 64-bit hash as 16 hex digits. */
export function hash(root: unknown): string {
  let a = 1;
  let b = 2;
  const seen = new Map<object, number>();
  const add = (word: number) => {
    a = Math.imul(a ^ word, 0x01000193);
    a ^= a >>> 15;
    b = (Math.imul(b, 0x2c1b3c6d) + a) | 0;
  };
  const visit = (value: unknown): void => {
    if (typeof value === "number") {
      float[0] = Number.isNaN(value) ? 0.123 : value; // NaN has many bit patterns
      add(halves[0] as number);
      add(halves[1] as number);
    } else if (typeof value === "string" || typeof value === "bigint") {
      const text = String(value);
      for (let i = 0; i < text.length; i++) add(text.charCodeAt(i));
      add(-1);
    } else if (typeof value !== "object" || value === null) {
      add(value === true ? -2 : value === false ? -3 : -4);
    } else if (seen.has(value)) {
      add(-8 - (seen.get(value) as number));
    } else {
      if (!isConstant(value)) seen.set(value, seen.size); // a grid that is made again has equal squares, but new ones
      if (Array.isArray(value)) for (let i = 0; i < value.length; i++) visit(value[i]);
      else if (Symbol.iterator in value) for (const item of value as Iterable<unknown>) visit(item);
      else {
        const entity = "alive" in value && "type" in value; // all have the same keys, and there are many
        for (const key in value) {
          if (!entity) visit(key);
          visit((value as Fields)[key]);
        }
      }
      add(-5);
    }
  };
  visit(root);
  return [mix(a, b), mix(b, a)].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
