/** Turning an Input, from a person or a bot alike, into what the world holds and the hooks hear. */
import type { Input, Point } from "../api";
import type { Sim } from "./sim";

const NONE: string[] = [];
export const listed = (ids: string | string[] | undefined | null): string[] =>
  ids ? (Array.isArray(ids) ? ids : [ids]) : NONE;

/** What lasts of an input after its first tick. */
export const sustained = ({ hold, pointer }: Input): Input => ({ hold, pointer });

/** Nobody can point outside the view. */
function inView(sim: Sim, x: number, y: number): Point {
  const { camera } = sim.world;
  const { width, height } = sim.def.screen;
  return {
    x: sim.rt.clamp(x, camera.x - width / 2, camera.x + width / 2),
    y: sim.rt.clamp(y, camera.y - height / 2, camera.y + height / 2),
  };
}

export function receive(sim: Sim, input: Input): void {
  const { world, rt, hooks, accepts } = sim;
  const hold = listed(input.hold);
  const press = listed(input.press);
  const before = world.held;
  world.held =
    hold.length || press.length ? sim.keyControls.filter((id) => hold.includes(id) || press.includes(id)) : [];
  world.pressed = world.held.filter((id) => press.includes(id) || !before.includes(id));

  const { tap, drag, pointer, button, text, type } = input;
  const at = drag ? { x: drag.toX, y: drag.toY } : (tap ?? pointer);
  if (at && (accepts.pointer || accepts.tap || accepts.drag)) {
    const { x, y } = inView(sim, at.x, at.y);
    const down = pointer ? Boolean(pointer.down) : Boolean(tap);
    world.pointer = { x, y, down, from: down && !world.pointer.down ? { x, y } : world.pointer.from };
  } else world.pointer.down = false;

  for (const id of world.pressed) for (const hook of hooks.onPress) hook(rt, id);
  if (tap && accepts.tap) for (const hook of hooks.onTap) hook(rt, inView(sim, tap.x, tap.y));
  if (drag && accepts.drag) {
    for (const hook of hooks.onDrag) hook(rt, inView(sim, drag.x, drag.y), inView(sim, drag.toX, drag.toY));
  }
  if (button !== undefined && accepts.button && sim.panel()?.buttons.some((b) => b.id === button && !b.disabled)) {
    for (const hook of hooks.onButton) hook(rt, button);
  }
  if (text !== undefined && accepts.text) for (const hook of hooks.onText) hook(rt, text);
  if (type !== undefined && accepts.type) for (const hook of hooks.onType) hook(rt, type);
}
