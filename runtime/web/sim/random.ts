/** A seeded generator whose whole state is one integer, so that it is cloned with the world. */

export interface Dice {
  rng: number;
}

export function mix(a: number, b: number): number {
  let x = (a + Math.imul(b, 0x9e3779b9)) | 0;
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** From 0 up to, but not including, 1. */
export function roll(dice: Dice): number {
  dice.rng = (dice.rng + 0x6d2b79f5) | 0;
  return (mix(dice.rng, 1) >>> 0) / 4294967296;
}

export const choose = <T>(dice: Dice, list: T[]): T => list[Math.floor(roll(dice) * list.length)] as T;
