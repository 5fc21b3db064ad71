import type { Hooks } from "../api";
import type { StateKey } from "./parts/params";

/** Runs a number of seconds in the state down to 0. */
export interface Params {
  key: StateKey;
  lose?: string; // the game is lost at 0, with this message
}

export function create(p: Params): Hooks {
  return {
    update(rt, dt) {
      rt.state[p.key] = Math.max(0, rt.state[p.key] - dt);
      if (p.lose !== undefined && rt.state[p.key] === 0) rt.lose(p.lose);
    },
  };
}
