/** Errors in plain words. Each becomes a line of the repair prompt. */

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, i) => i);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = (row[j] as number) + (a[i] === b[j] ? 0 : 1);
      next.push(Math.min(swap, (row[j + 1] as number) + 1, (next[j] as number) + 1));
    }
    row = next;
  }
  return row[b.length] as number;
}

export function unknown(what: string, name: unknown, known: string[]): Error {
  const wrong = String(name).toLowerCase();
  const gap = (right: string) => {
    const lower = right.toLowerCase();
    return lower.length > 2 && wrong.includes(lower) ? 1 / lower.length : editDistance(wrong, lower);
  };
  const nearest = [...known].sort((a, b) => gap(a) - gap(b))[0];
  const advice = nearest ? `The nearest is "${nearest}". All: ${known.join(", ")}.` : "None is declared.";
  return new Error(`There is no ${what} ${show(name)}. ${advice}`);
}

export const show = (value: unknown): string =>
  typeof value === "string" ? `"${value}"` : typeof value === "object" && value ? "(an object)" : String(value);

/** Makes reading a missing member, or adding one, throw. A member that exists costs nothing extra. */
export function guarded<T extends object>(members: T, name: string, advice = ""): T {
  const trap = new Proxy(
    {},
    {
      get(plain, key) {
        if (typeof key === "symbol" || key in plain || key === "toJSON") return Reflect.get(plain, key);
        const error = unknown(`${name} member`, key, Object.keys(members));
        error.message += advice;
        throw error;
      },
      set(_, key) {
        throw new Error(`${name}.${String(key)} cannot be set. Keep the game's own data in rt.state.`);
      },
    },
  );
  return Object.setPrototypeOf(members, trap);
}

export function finite(call: string, ...values: unknown[]): void {
  for (const value of values) {
    if (!Number.isFinite(value)) throw new Error(`${call} needs numbers, but got (${values.map(show).join(", ")}).`);
  }
}
