/** `rt`: the one object through which game code reaches the world. api.ts documents it. */
import type { Entity, Rt } from "../api";
import { compact } from "../view/frame";
import { pow } from "./exact";
import { gridOf } from "./grid";
import { backdropOf } from "./level";
import { minimax } from "./minimax";
import { finite, guarded, show, unknown } from "./mistakes";
import { touching } from "./physics";
import { holds } from "./refs";
import { route } from "./route";
import type { Sim } from "./sim";
import { DT, type Effect, TICKS_PER_SECOND } from "./world";

export function createRt(sim: Sim): Rt {
  const { def } = sim;
  const values = Object.fromEntries(Object.entries(sim.game.config).map(([key, { value }]) => [key, value]));
  const changing = (call: string) => {
    if (sim.looking)
      throw new Error(`${call} changes the game, and ${sim.looking}() may only look. Move it to update().`);
  };
  const list = (type: string): Entity[] => {
    sim.typeOf(type);
    return sim.world.entities[type] as Entity[];
  };
  const entity = (call: string, value: Entity): Entity => {
    if (typeof value?.type !== "string") throw new Error(`${call} needs an entity, but got ${show(value)}.`);
    return value;
  };
  const control = (id: string): string => {
    if (!sim.keyControls.includes(id)) throw unknown('"key" control', id, sim.keyControls);
    return id;
  };
  const emit = (effect: Effect) => {
    if (!sim.looking) sim.onEffect?.(effect);
  };
  const finish = (call: string, status: "won" | "lost" | "ended", message: unknown): boolean => {
    changing(call);
    if (sim.world.status !== "playing") return false;
    sim.finish(status, String(message ?? ""));
    return true;
  };

  const rt: Rt = {
    get state() {
      return sim.world.state;
    },
    set state(fields) {
      sim.world.state = Object.assign(fields, { ...sim.world.state, ...fields });
    },
    config: Object.freeze(guarded(values, "rt.config")),
    get level() {
      return sim.world.level;
    },
    get time() {
      return sim.world.tick * DT;
    },
    width: def.screen.width,
    height: def.screen.height,
    get colors() {
      const { palette } = backdropOf(sim);
      return { ...palette, accents: [...palette.accents] };
    },
    get camera() {
      return sim.world.camera;
    },
    set camera({ x, y }) {
      sim.world.camera = { x, y };
    },
    get pointer() {
      return sim.world.pointer;
    },

    held: (id) => sim.world.held.includes(control(id)),
    pressed: (id) => sim.world.pressed.includes(control(id)),
    axis: (negative, positive) => Number(rt.held(positive)) - Number(rt.held(negative)),

    spawn(type, fields = {}) {
      changing("rt.spawn");
      if (typeof fields !== "object")
        throw new Error('rt.spawn takes its fields in an object: rt.spawn("type", { x, y }).');
      return sim.spawn(type, fields);
    },
    remove(e) {
      changing("rt.remove");
      const others = list(entity("rt.remove", e).type);
      const index = others.indexOf(e);
      if (index >= 0) others.splice(index, 1);
      e.alive = false;
    },
    all: (type) => list(type).slice(),
    one: (type) => list(type)[0],
    at(x, y, type) {
      finite("rt.at(x, y)", x, y);
      const under = (e: Entity) => Math.abs(e.x - x) <= e.w / 2 && Math.abs(e.y - y) <= e.h / 2;
      if (type !== undefined) return list(type).findLast(under);
      return sim.drawOrder.flatMap(list).findLast(under);
    },
    nearest(to, ...types) {
      let best: Entity | undefined;
      let least = Infinity;
      for (const type of types) {
        for (const e of list(type)) {
          const squared = (e.x - to.x) * (e.x - to.x) + (e.y - to.y) * (e.y - to.y);
          if (e === to || !(squared < least)) continue;
          best = e;
          least = squared;
        }
      }
      return best;
    },
    hits(typeA, typeB) {
      const [first, second] = [sim.typeOf(typeA).collider, sim.typeOf(typeB).collider];
      const others = list(typeB);
      const pairs: [Entity, Entity][] = [];
      for (const a of list(typeA)) {
        for (const b of others) {
          if (touching(a, first, b, second) && (typeA !== typeB || a.id < b.id)) pairs.push([a, b]);
        }
      }
      return pairs;
    },
    overlaps(a, b) {
      const collider = (e: Entity) => sim.typeOf(entity("rt.overlaps", e).type).collider;
      return touching(a, collider(a), b, collider(b));
    },

    every(seconds) {
      finite("rt.every(seconds)", seconds);
      return sim.world.tick % Math.max(1, Math.round(seconds * TICKS_PER_SECOND)) === 0;
    },
    after(seconds, name, data) {
      changing("rt.after");
      finite("rt.after(seconds, name)", seconds);
      if (typeof name !== "string")
        throw new Error("rt.after takes a name, not a function. Export onTimer(rt, name, data).");
      sim.world.timers.push({ at: sim.world.tick + Math.max(1, Math.round(seconds * TICKS_PER_SECOND)), name, data });
    },

    random(min, max) {
      if (max === undefined) return sim.random() * (min ?? 1);
      finite("rt.random(min, max)", min, max);
      return (min as number) + sim.random() * (max - (min as number));
    },
    int(min, max) {
      finite("rt.int(min, max)", min, max);
      return Math.ceil(min) + Math.floor(sim.random() * (Math.floor(max) - Math.ceil(min) + 1));
    },
    pick: <T>(items: T[]) => items[Math.floor(sim.random() * items.length)] as T,
    shuffle<T>(items: T[]) {
      for (let i = items.length - 1; i > 0; i--) {
        const j = rt.int(0, i);
        [items[i], items[j]] = [items[j] as T, items[i] as T];
      }
      return items;
    },
    clamp: (value, min, max) => Math.max(min, Math.min(max, value)),
    distance: (a, b) => Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)),
    inside(point, box) {
      finite("rt.inside({ x, y }, { x, y, w, h })", point?.x, point?.y, box?.x, box?.y, box?.w, box?.h);
      return Math.abs(point.x - box.x) < box.w / 2 && Math.abs(point.y - box.y) < box.h / 2;
    },
    way(from, to) {
      finite("rt.way({ x, y }, { x, y })", from?.x, from?.y, to?.x, to?.y);
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? "right" : "left";
      return dy > 0 ? "down" : "up";
    },
    multiplier(streak, per, most = Infinity) {
      finite("rt.multiplier(streak, per)", streak, per);
      return Math.min(most, 1 + Math.floor(streak / per));
    },
    price(ware, owned) {
      finite("rt.price({ cost }, owned)", ware?.cost, owned);
      return Math.ceil(ware.cost * pow(ware.growth ?? 1.15, owned));
    },
    compact(value) {
      finite("rt.compact(value)", value);
      return compact(value);
    },

    grid(cols, rows, size, { x, y } = { x: rt.width / 2, y: rt.height / 2 }) {
      finite("rt.grid(cols, rows, size, { x, y })", cols, rows, size, x, y);
      return gridOf(cols, rows, size, x, y);
    },
    minimax,
    cell: (col, row) => ({
      x: sim.bounds.left + (col + 0.5) * def.tileSize,
      y: sim.bounds.top + (row + 0.5) * def.tileSize,
    }),
    cellAt: (x, y) => ({
      col: Math.floor((x - sim.bounds.left) / def.tileSize),
      row: Math.floor((y - sim.bounds.top) / def.tileSize),
    }),
    route(from, goal, open) {
      finite("rt.route({ col, row }, goal, open)", from?.col, from?.row);
      return route(from, goal, open);
    },

    win(message, seat = 1) {
      const rule = def.rules.win;
      if (Array.isArray(rule) && !holds(sim, rule)) {
        throw new Error(
          `rt.win() was called, but rules.win, ${JSON.stringify(rule)}, decides the win and is not true.`,
        );
      }
      if (finish("rt.win", "won", message)) sim.world.winner = seat;
    },
    lose: (message) => void finish("rt.lose", "lost", message),
    end(ending, message) {
      if (!Object.hasOwn(def.rules.endings, ending)) throw unknown("ending", ending, Object.keys(def.rules.endings));
      if (finish("rt.end", "ended", message)) sim.world.ending = ending;
    },

    sound: (name) => emit({ kind: "sound", name: String(name) }),
    tone(hertz, seconds = 0.25) {
      finite("rt.tone(hertz, seconds)", hertz, seconds);
      emit({ kind: "tone", hertz, seconds });
    },
    burst(x, y, color = "#ffd166") {
      finite("rt.burst(x, y)", x, y);
      emit({ kind: "burst", x, y, color: String(color) });
    },
    popup(x, y, text, color = "#ffffff") {
      finite("rt.popup(x, y, text)", x, y);
      emit({ kind: "popup", x, y, text: String(text), color: String(color) });
    },
    flash: (e) => emit({ kind: "flash", id: entity("rt.flash", e).id }),
    shake: (strength = 0.5) => emit({ kind: "shake", strength: Math.min(1, Number(strength) || 0) }),
  };
  return Object.freeze(guarded(rt, "rt", " The game's own data is under rt.state."));
}
