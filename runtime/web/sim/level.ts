/** Laying out a level, and putting entities in it. */
import type { Entity } from "../api";
import type { Backdrop, Definition, Scene } from "../game";
import { clone } from "./data";
import { finite } from "./mistakes";
import { read } from "./refs";
import type { Sim } from "./sim";

const MAX_OF_A_TYPE = 3000;

export interface Bounds {
  width: number;
  height: number;
  /** Where the map's corner is. */
  left: number;
  top: number;
}

export function boundsOf({ screen, tileSize }: Definition, { map }: Scene): Bounds {
  const mapWidth = Math.max(0, ...map.map((row) => [...row].length)) * tileSize;
  const mapHeight = map.length * tileSize;
  const width = Math.max(screen.width, mapWidth);
  const height = Math.max(screen.height, mapHeight);
  return { width, height, left: mapWidth && (width - mapWidth) / 2, top: mapHeight && (height - mapHeight) / 2 };
}

export function resolved(sim: Sim, fields: Record<string, unknown>): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const key in fields) values[key] = clone(read(sim, fields[key]));
  return values;
}

export function spawn(sim: Sim, type: string, fields: Partial<Entity>): Entity {
  const { width, height, transform, render, data } = sim.typeOf(type);
  const list = sim.world.entities[type] as Entity[];
  if (list.length >= MAX_OF_A_TYPE) {
    throw new Error(`There are ${MAX_OF_A_TYPE} "${type}" entities at once. Remove them when they are done with.`);
  }
  const e: Entity = {
    id: 0,
    type,
    x: read(sim, transform?.x ?? 0),
    y: read(sim, transform?.y ?? 0),
    z: read(sim, transform?.z ?? 0),
    w: read(sim, width),
    h: read(sim, height),
    vx: 0,
    vy: 0,
    angle: 0,
    asset: render.asset,
    color: render.color,
    text: "",
    alpha: 1,
    flip: false,
    life: 0,
    alive: true,
    grounded: false,
    wall: 0,
  };
  Object.assign(e, resolved(sim, data), fields);
  if (e.type !== type) throw new Error(`"type" is taken: it must stay "${type}". Call your own field "kind".`);
  finite(`rt.spawn("${type}", { x, y, w, h, vx, vy })`, e.x, e.y, e.w, e.h, e.vx, e.vy);
  e.id = sim.world.nextId++;
  e.alive = true;
  list.push(e);
  return e;
}

export function populate(sim: Sim): void {
  const { def, rt } = sim;
  sim.scene.map.forEach((line, row) => {
    [...line].forEach((char, col) => {
      for (const type of [def.legend[char] ?? []].flat()) {
        const e = spawn(sim, type, { ...rt.cell(col, row), col, row });
        // What falls stands on its cell's floor. Sunk into it, a tall one would be shoved out sideways.
        const { body, collider } = sim.typeOf(type);
        if (body && read(sim, body.gravity) > 0) e.y -= Math.max(0, e.h * collider.scale - def.tileSize) / 2;
      }
    });
  });
  for (const [type, { transform }] of Object.entries(def.entities)) {
    if (transform && !rt.one(type)) spawn(sim, type, {});
  }
}

/** Moves the camera a share of the way to the player, on each axis where the world outgrows the screen. */
export function follow(sim: Sim, share: number): void {
  const { world, def, bounds, rt } = sim;
  const player = def.player ? world.entities[def.player]?.[0] : undefined;
  if (!player) return;
  const { width, height } = def.screen;
  const { camera } = world;
  if (bounds.width > width) camera.x += (rt.clamp(player.x, width / 2, bounds.width - width / 2) - camera.x) * share;
  if (bounds.height > height)
    camera.y += (rt.clamp(player.y, height / 2, bounds.height - height / 2) - camera.y) * share;
}

const ACCENTS = ["#ff6b6b", "#ffd166", "#4cd4a0", "#54b8ff", "#b28dff", "#ff9f5a"];
const PLAIN: Backdrop = {
  kind: "scene",
  file: null,
  sky: ["#1d2b53", "#35406e"],
  layers: [],
  palette: { surface: "#141a38", cell: "#2a3563", ink: "#ffffff", accents: ACCENTS },
};

export function backdropOf(sim: Sim): Backdrop {
  const asset = sim.game.assets[sim.scene.backdrop ?? ""];
  return asset?.kind === "scene" ? asset : PLAIN;
}
