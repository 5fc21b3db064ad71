/** Keyboard, mouse and touch, gathered into one Input for each tick. */
import type { Input, Point } from "../api";
import type { Sim } from "../sim/sim";
import { preventFlings } from "./dom";

/** A press that moves further than this, in screen units, is a drag. */
const DRAG = 14;

export class Devices {
  /** What is holding which controls down: a key code, or a finger on the pad. */
  private readonly holders = new Map<string, string[]>();
  private presses: string[] = [];
  private events: Input[] = [];
  private pointer: (Point & { down: boolean }) | null = null;
  private pressedAt: Point | null = null;

  constructor(
    private readonly sim: Sim,
    private readonly stage: HTMLElement,
  ) {
    preventFlings(stage);
    stage.onpointerdown = (event) => {
      stage.setPointerCapture(event.pointerId);
      this.pressedAt = this.inWorld(this.track(event, true));
      if (!sim.accepts.drag) this.send({ tap: this.pressedAt });
    };
    stage.onpointermove = (event) => this.track(event, this.pressedAt !== null);
    stage.onpointerup = stage.onpointercancel = (event) => {
      const [from, to] = [this.pressedAt, this.inWorld(this.track(event, false))];
      this.pressedAt = null;
      if (!from || !sim.accepts.drag || event.type === "pointercancel") return;
      this.send(sim.rt.distance(from, to) > DRAG ? { drag: { ...from, toX: to.x, toY: to.y } } : { tap: from });
    };
  }

  /** Returns whether the game has a use for this key. */
  keyDown(event: KeyboardEvent): boolean {
    const { def, keyControls, accepts } = this.sim;
    const controls = keyControls.filter((id) => def.controls[id]?.keys.includes(event.code));
    const typed = accepts.type && /^([a-zA-Z0-9 ]|Enter|Backspace)$/.test(event.key);
    if (typed && !event.repeat) this.send({ type: event.key.length > 1 ? event.key : event.key.toLowerCase() });
    this.hold(event.code, controls);
    return Boolean(typed) || controls.length > 0;
  }

  hold(holder: string, controls: string[]): void {
    const before = this.holders.get(holder) ?? [];
    this.presses.push(...controls.filter((id) => !before.includes(id)));
    if (controls.length) this.holders.set(holder, controls);
    else this.holders.delete(holder);
  }

  send(event: Input): void {
    this.events.push(event);
  }

  reset(): void {
    this.holders.clear();
    this.presses = [];
    this.events = [];
    this.pointer = this.pressedAt = null;
  }

  /** Presses and events wait here for a tick, so that even the quickest tap is heard. */
  take(): Input {
    const input: Input = { hold: [...this.holders.values()].flat(), press: this.presses, ...this.events.shift() };
    if (this.pointer) input.pointer = { ...this.inWorld(this.pointer), down: this.pointer.down || "tap" in input };
    this.presses = [];
    return input;
  }

  private track(event: PointerEvent, down: boolean): Point {
    const box = this.stage.getBoundingClientRect();
    const { width, height } = this.sim.def.screen;
    this.pointer = {
      x: ((event.clientX - box.left) / box.width) * width,
      y: ((event.clientY - box.top) / box.height) * height,
      down,
    };
    return this.pointer;
  }

  private inWorld({ x, y }: Point): Point {
    const { camera } = this.sim.world;
    const { width, height } = this.sim.def.screen;
    return { x: x + camera.x - width / 2, y: y + camera.y - height / 2 };
  }
}
