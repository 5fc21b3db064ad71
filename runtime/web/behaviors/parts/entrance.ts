import type { Entity, Rt } from "../../api";

/** Puts an entity just outside a random spot on one edge of the view. Returns the way in. */
export function enter(rt: Rt, e: Entity, from = "top"): { x: number; y: number } {
  const edge = from === "around" ? rt.pick(["top", "bottom", "left", "right"]) : from;
  const inward = {
    x: Number(edge === "left") - Number(edge === "right"),
    y: Number(edge === "top") - Number(edge === "bottom"),
  };
  e.x = rt.camera.x + (inward.x ? (-inward.x * (rt.width + e.w)) / 2 : rt.random(-0.5, 0.5) * (rt.width - e.w));
  e.y = rt.camera.y + (inward.y ? (-inward.y * (rt.height + e.h)) / 2 : rt.random(-0.5, 0.5) * (rt.height - e.h));
  return inward;
}
