/** One picture of the world as a list of shapes, which any adapter can paint and the gates can read. */
import type { Entity, Graphics, Point, TextStyle } from "../api";
import type { Backdrop } from "../game";
import { finite, guarded, show, unknown } from "../sim/mistakes";
import type { Sim } from "../sim/sim";

interface Placed extends Point {
  style: TextStyle;
}

export type Shape =
  | (Placed & { kind: "rect" | "oval"; w: number; h: number; fill: string | null; shaded?: boolean })
  | (Placed & { kind: "sprite"; w: number; h: number; asset: string })
  | (Placed & { kind: "text"; text: string; fit?: number })
  | (Placed & { kind: "path"; points: Point[]; fill: string | null; closed: boolean });

export interface Frame {
  backdrop: Backdrop;
  camera: Point;
  world: Shape[];
  screen: Shape[];
}

const PLAIN: Backdrop = { kind: "scene", sky: ["#1d2b53", "#35406e"], layers: [] };
const EMOJI = /^(\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200d|\ufe0f)+$/u;
const MAX_SHAPES = 20_000;

export function backdropOf(sim: Sim): Backdrop {
  const asset = sim.game.assets[sim.scene.backdrop ?? ""];
  return asset?.kind === "scene" ? asset : PLAIN;
}

function checkedAsset(sim: Sim, asset: string): string {
  if (typeof asset === "string" && (Object.hasOwn(sim.game.assets, asset) || /[^\p{ASCII}]/u.test(asset))) return asset;
  throw unknown("asset or emoji", asset, Object.keys(sim.game.assets));
}

/** Text that shows a missing value is always a bug. */
export function checkedText(where: string, value: unknown): string {
  const text = String(value);
  if (/\b(undefined|NaN)(?![a-z ]{3})|\[object Object]/.test(text)) throw new Error(`${where} shows ${show(text)}.`);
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
    sprite(asset, x, y, size, style = {}) {
      finite("g.sprite(asset, x, y, size), after the asset,", x, y, size);
      add({ kind: "sprite", asset: checkedAsset(sim, asset), x, y, w: size, h: size, style });
    },
    text(value, x, y, style = {}) {
      finite("g.text(text, x, y), after the text,", x, y);
      if (typeof style !== "object") throw new Error("g.text takes its style in an object: { size, color, align }.");
      const text = checkedText("g.text", value);
      const size = style.size ?? 24;
      if (EMOJI.test(text) && [...text].length <= 2 && !style.align) g.sprite(text, x, y, size * 1.1, style);
      else add({ kind: "text", text, x, y, style });
    },
  };
  return Object.freeze(guarded(g, "g"));
}

function entityShapes(sim: Sim, e: Entity, { x, y }: Point, shapes: Shape[]): void {
  const { shape } = sim.typeOf(e.type).render;
  const { w, h, alpha, angle, flip } = e;
  if (e.asset)
    shapes.push({ kind: "sprite", asset: checkedAsset(sim, e.asset), x, y, w, h, style: { alpha, angle, flip } });
  else if (shape !== "none") {
    const style = { alpha, angle, radius: Math.min(w, h) / 6 };
    shapes.push({ kind: shape === "box" ? "rect" : "oval", x, y, w, h, fill: e.color, shaded: true, style });
  }
  if (e.text !== "" && e.text != null) {
    const text = checkedText(`The text of a "${e.type}"`, e.text);
    shapes.push({ kind: "text", text, x, y, fit: w * 0.88, style: { alpha, size: Math.min(48, h * 0.55) } });
  }
}

/** `place` says where to show an entity, which may trail where it is. */
export function compose(sim: Sim, place: (e: Entity) => Point = (e) => e): Frame {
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
