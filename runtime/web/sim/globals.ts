/** What the build puts in place of Math, Date, performance and console in game code. */
import { clone } from "./data";
import * as exact from "./exact";

/** Set by the simulation that is running. */
export const ambient = { random: (): number => 0, seconds: (): number => 0 };

const native = Object.fromEntries(Object.getOwnPropertyNames(Math).map((name) => [name, Reflect.get(Math, name)]));
const simMath = Object.freeze({ ...native, ...exact, random: () => ambient.random() });
const clock = Object.freeze({ now: () => ambient.seconds() * 1000 });
const ignore = () => {};
const quiet = Object.freeze({ log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore, assert: ignore });

export { clock as Date, clock as performance, clone as structuredClone, quiet as console, simMath as Math };
