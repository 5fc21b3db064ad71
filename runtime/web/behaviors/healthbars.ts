import type { Hooks } from "../api";
import type { EntityId } from "./parts/params";

/** Draws a bar over each entity whose `hp` is below its `full`. */
export interface Params {
  entity: EntityId;
}

export function create(p: Params): Hooks {
  return {
    overlay(rt, g) {
      const [left, top] = [rt.camera.x - rt.width / 2, rt.camera.y - rt.height / 2];
      for (const { x, y, w, h, hp, full } of rt.all(p.entity)) {
        if (hp < full) g.bar(x - left, y - top - h / 2 - 5, w, 8, hp / full, rt.colors.accents[0] as string);
      }
    },
  };
}
