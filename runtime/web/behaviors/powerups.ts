import type { Hooks } from "../api";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import type { Amount, EntityId, StateKey } from "./parts/params";

/** Drifts an `entity` past `by` now and then: a life, a bonus, or a shield that sets the `safe` seconds of `health`. */
export interface Params {
  entity: EntityId;
  by: EntityId;
  lives: StateKey;
  every: Amount;
}

const [LIFE, BONUS, SHIELD] = ["❤️", "🌟", "🛡️"];
const [BONUS_POINTS, SHIELD_SECONDS, FALL_SPEED] = [100, 6, 110];

export function create(p: Params, sim: Sim): Hooks {
  return {
    update(rt) {
      const player = rt.one(p.by);
      if (player && rt.every(read(sim, p.every))) {
        const x = rt.clamp(
          player.x + rt.random(-160, 160),
          rt.camera.x - rt.width / 2 + 30,
          rt.camera.x + rt.width / 2 - 30,
        );
        const fall = { y: rt.camera.y - rt.height / 2 - 20, vy: FALL_SPEED, life: rt.height / FALL_SPEED + 1 };
        rt.spawn(p.entity, { x, ...fall, asset: rt.pick([LIFE, BONUS, SHIELD]) });
      }
      for (const [taker, gift] of rt.hits(p.by, p.entity)) {
        rt.remove(gift);
        if (gift.asset === SHIELD) taker.safe = SHIELD_SECONDS;
        else if (gift.asset === BONUS) rt.state.score = (rt.state.score ?? 0) + BONUS_POINTS;
        else rt.state[p.lives] += 1;
        rt.popup(
          gift.x,
          gift.y,
          gift.asset === BONUS ? `+${BONUS_POINTS}` : gift.asset === SHIELD ? `${SHIELD_SECONDS} s` : "+1",
        );
        rt.burst(gift.x, gift.y, "#ffffff");
        rt.sound("powerup");
      }
    },
    draw(rt, g) {
      for (const { x, y, w } of rt.all(p.entity)) g.circle(x, y, w * 0.75, "#ffffff55", { stroke: "#ffffff" });
    },
  };
}
