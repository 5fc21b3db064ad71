/** Motion that is only for the eye: particles, floating text, flashes, shake and gliding. None of it is in the world. */
import type { Entity, Point } from "../api";
import type { Sim } from "../sim/sim";
import type { Effect } from "../sim/world";
import { compose, type Frame } from "./frame";

interface Mote extends Point {
  vx: number;
  vy: number;
  age: number;
  life: number;
  color: string;
  text?: string;
}

const MAX_MOTES = 400;
const GLIDE = 16;

export class Feel {
  readonly calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  private motes: Mote[] = [];
  private shake = 0;
  private readonly flashes = new Map<number, number>();
  private shown = new Map<number, Point>();

  reset(): void {
    this.motes = [];
    this.shake = 0;
    this.shown.clear();
    this.flashes.clear();
  }

  add(effect: Effect): void {
    if (effect.kind === "popup") this.motes.push({ ...effect, vx: 0, vy: this.calm ? 0 : -70, age: 0, life: 0.9 });
    if (this.calm) return;
    if (effect.kind === "flash") this.flashes.set(effect.id, 0.9);
    if (effect.kind === "shake") this.shake = Math.max(this.shake, effect.strength);
    if (effect.kind !== "burst" || this.motes.length > MAX_MOTES) return;
    for (let i = 0; i < 14; i++) {
      const angle = Math.random() * Math.PI * 2;
      const speed = 70 + Math.random() * 190;
      const [vx, vy] = [Math.cos(angle) * speed, Math.sin(angle) * speed - 60];
      this.motes.push({ ...effect, vx, vy, age: 0, life: 0.3 + Math.random() * 0.35 });
    }
  }

  /** The world's picture, `dt` seconds after the last one. */
  frame(sim: Sim, dt: number): Frame {
    const before = this.shown;
    this.shown = new Map();
    const frame = compose(sim, (e: Entity) => {
      const flash = this.flashes.get(e.id);
      if (this.calm || !sim.typeOf(e.type).render.ease) return { x: e.x, y: e.y, flash };
      const from = before.get(e.id) ?? e;
      const share = dt ? 1 - Math.exp(-GLIDE * dt) : 1;
      const at = { x: from.x + (e.x - from.x) * share, y: from.y + (e.y - from.y) * share };
      this.shown.set(e.id, at);
      return { ...at, flash };
    });
    for (const [id, strength] of this.flashes) {
      if (strength > 6 * dt) this.flashes.set(id, strength - 6 * dt);
      else this.flashes.delete(id);
    }
    this.motes = this.motes.filter((mote) => mote.age < mote.life);
    for (const mote of this.motes) {
      mote.age += dt;
      mote.x += mote.vx * dt;
      mote.y += mote.vy * dt;
      const { x, y, color, text } = mote;
      const left = Math.max(0, 1 - mote.age / mote.life);
      if (text === undefined) {
        mote.vy += 500 * dt;
        frame.world.push({ kind: "oval", x, y, w: 12 * left, h: 12 * left, fill: color, style: {} });
      } else frame.world.push({ kind: "text", text, x, y, style: { color, size: 28, alpha: Math.min(1, left * 3) } });
    }
    frame.camera.x += (Math.random() - 0.5) * 28 * this.shake;
    frame.camera.y += (Math.random() - 0.5) * 28 * this.shake;
    this.shake = Math.max(0, this.shake - 2.5 * dt);
    return frame;
  }
}
