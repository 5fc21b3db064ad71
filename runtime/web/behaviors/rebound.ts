import type { Hooks } from "../api";
import { cos, sin } from "../sim/exact";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import type { Amount, EntityId } from "./parts/params";

/** A ball leaves a paddle toward the middle of the screen, more slanted the further from its centre it hit. */
export interface Params {
  ball: EntityId;
  paddles: EntityId[];
  speed: Amount;
  count?: string; // a field of the ball that counts its returns
}

const MOST_SLANT = 1.05;

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt) {
      for (const [ball, paddle] of p.paddles.flatMap((type) => rt.hits(p.ball, type))) {
        const [along, across] = paddle.w > paddle.h ? (["x", "y"] as const) : (["y", "x"] as const);
        const outward = Math.sign(rt.camera[across] - paddle[across]);
        if (ball[`v${across}`] * outward >= 0) continue;
        const offset = (2 * (ball[along] - paddle[along])) / Math.max(paddle.w, paddle.h);
        const slant = rt.clamp(offset, -1, 1) * MOST_SLANT;
        ball[`v${along}`] = sin(slant) * read(sim, p.speed);
        ball[`v${across}`] = cos(slant) * read(sim, p.speed) * outward;
        if (p.count) ball[p.count] = (ball[p.count] ?? 0) + 1;
        rt.flash(paddle);
        rt.tone(330, 0.08);
      }
    },
  };
}
