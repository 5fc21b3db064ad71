/** One picture of the world as a list of shapes, which any adapter can paint and the gates can read. */
import type { Entity, Graphics, Point, TextStyle } from "../api";
import type { Backdrop } from "../game";
import { backdropOf } from "../sim/level";
import { finite, guarded, show, unknown } from "../sim/mistakes";
import type { Sim } from "../sim/sim";

interface Placed extends Point {
  style: TextStyle;
}

export type Shape =
  | (Placed & { kind: "rect" | "oval"; w: number; h: number; fill: string | null; shaded?: boolean })
  | (Placed & { kind: "sprite"; w: number; h: number; asset: string; white?: boolean })
  | (Placed & { kind: "text"; text: string; fit?: number })
  | (Placed & { kind: "path"; points: Point[]; fill: string | null; closed: boolean });

export type Shown = Point & { flash?: number };

export interface Frame {
  backdrop: Backdrop;
  camera: Point;
  world: Shape[];
  screen: Shape[];
}

const EMOJI = /^(\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200d|\ufe0f)+$/u;
const MAX_SHAPES = 20_000;

function checkedAsset(sim: Sim, asset: string): string {
  if (typeof asset === "string" && (Object.hasOwn(sim.game.assets, asset) || /[^\p{ASCII}]/u.test(asset))) return asset;
  throw unknown("asset or emoji", asset, Object.keys(sim.game.assets));
}

const SUFFIXES = ["K", "M", "B", "T"];

/** 12345678 as 12.3M. */
export function compact(value: number): string {
  if (Math.abs(value) < 1e5) return String(Math.round(value));
  const thousands = Math.floor(Number(value.toExponential(2).split("e")[1]) / 3);
  const suffix = SUFFIXES[thousands - 1];
  return suffix ? (value / 1000 ** thousands).toPrecision(3) + suffix : value.toExponential(2);
}

/** Text that shows a missing value is a bug, unless a player typed it, so only a check throws. */
export function checkedText(sim: Sim, where: string, value: unknown): string {
  const text = String(value);
  if (sim.exacting && /\b(undefined|NaN)(?![a-z ]{3})|\[object Object]/.test(text))
    throw new Error(`${where} shows ${show(text)}.`);
  return text;
}

function graphics(sim: Sim, shapes: Shape[]): Graphics {
  const add = (shape: Shape) => {
    if (shapes.push(shape) > MAX_SHAPES) throw new Error(`One frame has over ${MAX_SHAPES} shapes.`);
  };
  const g: Graphics = {
    rect(x, y, w, h, fill, style = {}) {
      finite("g.rect(x, y, w, h)", x, y, w, h);
      add({ kind: "rect", x, y, w: Math.abs(w), h: Math.abs(h), fill, style });
    },
    circle(x, y, radius, fill, style = {}) {
      finite("g.circle(x, y, radius)", x, y, radius);
      add({ kind: "oval", x, y, w: Math.abs(2 * radius), h: Math.abs(2 * radius), fill, style });
    },
    line(x1, y1, x2, y2, stroke, style = {}) {
      finite("g.line(x1, y1, x2, y2)", x1, y1, x2, y2);
      const points = [
        { x: x1, y: y1 },
        { x: x2, y: y2 },
      ];
      const look = typeof style === "number" ? { lineWidth: style } : style;
      add({ kind: "path", x: 0, y: 0, points, fill: null, closed: false, style: { ...look, stroke } });
    },
    poly(corners, fill, style = {}) {
      const points = corners.map((p) => (Array.isArray(p) ? { x: p[0], y: p[1] } : { x: p.x, y: p.y }));
      for (const { x, y } of points) finite("Each point { x, y } of g.poly", x, y);
      add({ kind: "path", x: 0, y: 0, points, fill, closed: true, style: { ...style, angle: 0, flip: false } });
    },
    bar(x, y, w, h, share, color) {
      finite("g.bar(x, y, w, h, share)", x, y, w, h, share);
      const rim = Math.min(3, h / 5);
      const filled = (w - 2 * rim) * sim.rt.clamp(share, 0, 1);
      g.rect(x, y, w, h, "#0b0d1870", { radius: h / 2 });
      if (filled) g.rect(x - w / 2 + rim + filled / 2, y, filled, h - 2 * rim, color, { radius: h / 2 });
    },
    tile(x, y, size, color, alpha = 1) {
      finite("g.tile(x, y, size)", x, y, size);
      const style = { radius: size / 7, alpha };
      g.rect(x, y, size * 0.94, size * 0.94, color, style);
      g.rect(x, y + size * 0.39, size * 0.88, size * 0.16, "#00000024", style);
      g.rect(x, y - size * 0.3, size * 0.68, size * 0.14, "#ffffff60", style);
    },
    trail({ x, y, vx, vy }, radius, color) {
      finite("g.trail({ x, y, vx, vy }, radius)", x, y, vx, vy, radius);
      for (let i = 1; i < 5; i++) {
        g.circle(x - vx * i * 0.02, y - vy * i * 0.02, radius * (1 - i / 7), color, { alpha: 0.65 / (1 + i) });
      }
    },
    board({ x, y, cols, rows, size, cells }) {
      const { surface, cell } = sim.rt.colors;
      const side = size - Math.min(4, size / 16);
      g.rect(x, y + 5, cols * size + 14, rows * size + 14, "#00000030", { radius: 16 });
      g.rect(x, y, cols * size + 14, rows * size + 14, surface, { radius: 16 });
      for (const each of cells)
        g.rect(each.x, each.y, side, side, cell, { radius: size / 7, alpha: (each.col + each.row) % 2 ? 1 : 0.55 });
    },
    sprite(asset, x, y, size, style = {}) {
      finite("g.sprite(asset, x, y, size), after the asset,", x, y, size);
      add({ kind: "sprite", asset: checkedAsset(sim, asset), x, y, w: size, h: size, style });
    },
    text(value, x, y, style = {}) {
      finite("g.text(text, x, y), after the text,", x, y);
      if (typeof style !== "object") throw new Error("g.text takes its style in an object: { size, color, align }.");
      const text = checkedText(sim, "g.text", value);
      const size = style.size ?? 24;
      if (EMOJI.test(text) && [...text].length <= 2 && !style.align) g.sprite(text, x, y, size * 1.1, style);
      else add({ kind: "text", text, x, y, style });
    },
  };
  return Object.freeze(guarded(g, "g"));
}

function entityShapes(sim: Sim, e: Entity, { x, y, flash }: Shown, shapes: Shape[]): void {
  const { shape } = sim.typeOf(e.type).render;
  const { w, h, alpha, angle, flip } = e;
  if (e.asset)
    shapes.push({ kind: "sprite", asset: checkedAsset(sim, e.asset), x, y, w, h, style: { alpha, angle, flip } });
  else if (shape !== "none") {
    const style = { alpha, angle, radius: Math.min(w, h) / 6 };
    shapes.push({ kind: shape === "box" ? "rect" : "oval", x, y, w, h, fill: e.color, shaded: true, style });
  }
  const body = shapes.at(-1);
  if (flash && body && (e.asset || shape !== "none")) {
    const white = body.kind === "sprite" ? { white: true } : { fill: "#ffffff" };
    shapes.push({ ...body, ...white, style: { ...body.style, alpha: flash } });
  }
  if (e.text !== "" && e.text != null) {
    const text = checkedText(sim, `The text of a "${e.type}"`, e.text);
    shapes.push({ kind: "text", text, x, y, fit: w * 0.88, style: { alpha, size: Math.min(48, h * 0.55) } });
  }
}

/** `place` says where to show an entity, which may trail where it is. */
export function compose(sim: Sim, place: (e: Entity) => Shown = ({ x, y }) => ({ x, y })): Frame {
  const { camera, entities } = sim.world;
  const frame: Frame = { backdrop: backdropOf(sim), camera: { ...camera }, world: [], screen: [] };
  const paint = (hook: "draw" | "overlay", shapes: Shape[]) => {
    for (const draw of sim.hooks[hook]) sim.look(hook, () => draw(sim.rt, graphics(sim, shapes)));
  };
  paint("draw", frame.world);
  const { width, height } = sim.def.screen;
  for (const type of sim.drawOrder) {
    for (const e of entities[type] as Entity[]) {
      const at = place(e);
      const margin = e.w + e.h;
      const inView = Math.abs(at.x - camera.x) < width / 2 + margin && Math.abs(at.y - camera.y) < height / 2 + margin;
      if (inView && e.alpha > 0) entityShapes(sim, e, at, frame.world);
    }
  }
  paint("overlay", frame.screen);
  return frame;
}
