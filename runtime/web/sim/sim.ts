/** The simulation: a pure, fixed 60 Hz step over a World. It has no clock and no DOM. */
import type { Entity, Hooks, Input, Panel, Rt } from "../api";
import type { ControlKind, Definition, EntityType, Game, Scene } from "../game";
import { clone } from "./data";
import { ambient } from "./globals";
import { receive } from "./input";
import { type Bounds, boundsOf, follow, populate, resolved, spawn } from "./level";
import { show, unknown } from "./mistakes";
import { move } from "./physics";
import { mix, roll } from "./random";
import { holds } from "./refs";
import { createRt } from "./rt";
import { DT, type Effect, isOver, type World } from "./world";

export const HOOK_NAMES = [
  "start",
  "update",
  "onPress",
  "onTap",
  "onDrag",
  "onButton",
  "onText",
  "onType",
  "onTimer",
  "draw",
  "overlay",
  "panel",
  "autoplay",
  "moves",
  "hint",
] as const satisfies (keyof Hooks)[];

type HookLists = { [Name in keyof Hooks]-?: NonNullable<Hooks[Name]>[] };

/** A game's own module, or a standard behaviour, which makes its hooks from its params. */
export type BehaviorModule = Hooks & { default?: Hooks; create?: (params: never, sim: Sim) => Hooks };

export class Sim {
  world!: World;
  /** The read-only hook that is running, if any. */
  looking: string | null = null;
  /** Whether laying out a level has drawn a random number. If not, all seeds are alike. */
  seeded = false;
  /** Set while the gates play. */
  exacting = false;
  onEffect: ((effect: Effect) => void) | null = null;
  /** Read-only hooks roll these, so that looking at the world never changes it. */
  readonly spareDice = { rng: 1 };
  readonly def: Definition;
  readonly rt: Rt;
  readonly behaviors: Hooks[];
  readonly hooks: HookLists;
  readonly accepts: Partial<Record<ControlKind, true>>;
  readonly keyControls: string[];
  readonly solidTypes: string[];
  readonly moveOrder: string[];
  readonly drawOrder: string[];
  private readonly types: Map<string, EntityType>;
  private readonly allBounds: Bounds[];
  private readonly sources = { random: () => this.random(), seconds: () => this.world.tick * DT };

  constructor(
    readonly game: Game,
    modules: BehaviorModule[],
  ) {
    const def = game.gameDefinition;
    this.def = def;
    this.types = new Map(Object.entries(def.entities));
    this.allBounds = def.scenes.map((scene) => boundsOf(def, scene));
    const names = [...this.types.keys()];
    this.solidTypes = names.filter((name) => this.typeOf(name).collider.solid);
    this.moveOrder = [...new Set([...this.solidTypes, ...names])];
    const depth = (name: string) => this.typeOf(name).render.layer + (name === def.player ? 0.5 : 0);
    this.drawOrder = [...this.moveOrder].sort((a, b) => depth(a) - depth(b));
    this.accepts = Object.fromEntries(Object.values(def.controls).map(({ kind }) => [kind, true]));
    this.keyControls = Object.keys(def.controls).filter((id) => def.controls[id]?.kind === "key");
    this.rt = createRt(this);
    this.behaviors = def.behaviors.map(({ use, params }, index) => {
      const module = modules[index] as BehaviorModule;
      return use && module.create ? module.create(params as never, this) : { ...module.default, ...module };
    });
    const listOf = (name: keyof Hooks) =>
      this.behaviors.flatMap((hooks) => (typeof hooks[name] === "function" ? [hooks[name].bind(hooks)] : []));
    this.hooks = Object.fromEntries(HOOK_NAMES.map((name) => [name, listOf(name)])) as HookLists;
    Object.assign(ambient, this.sources);
  }

  get scene(): Scene {
    return this.def.scenes[this.world.levelIndex] as Scene;
  }

  get bounds(): Bounds {
    return this.allBounds[this.world.levelIndex] as Bounds;
  }

  typeOf(name: string): EntityType {
    const type = this.types.get(name);
    if (!type) throw unknown("entity type", name, [...this.types.keys()]);
    return type;
  }

  random(): number {
    return roll(this.looking ? this.spareDice : this.world);
  }

  spawn(type: string, fields: Partial<Entity>): Entity {
    return spawn(this, type, fields);
  }

  /** `seed` lays the level out, and `luck` drives whatever is random after that. */
  start(seed: number, luck: number, levelIndex = 0, carried: Record<string, unknown> = {}): void {
    const { def } = this;
    const { name, map, data } = def.scenes[levelIndex] as Scene;
    const { width, height } = this.allBounds[levelIndex] as Bounds;
    const centre = { x: def.screen.width / 2, y: def.screen.height / 2 };
    const layout = mix(seed, levelIndex);
    this.world = {
      seed,
      rng: layout,
      status: "playing",
      message: "",
      ending: null,
      winner: 0,
      levelIndex,
      tick: 0,
      state: {},
      level: { index: levelIndex, count: def.scenes.length, name, map: [...map], width, height, ...clone(data) },
      memory: {},
      entities: Object.fromEntries([...this.types.keys()].map((type) => [type, []])),
      nextId: 1,
      timers: [],
      camera: { ...centre },
      held: [],
      pressed: [],
      pointer: { ...centre, down: false, from: { ...centre } },
    };
    Object.assign(this.world.state, resolved(this, def.state), carried);
    populate(this);
    for (const hook of this.hooks.start) hook(this.rt);
    follow(this, 1);
    this.seeded ||= this.world.rng !== layout;
    this.world.rng = mix(luck, layout);
  }

  /** The part of the state that passes to the next level. */
  carried(): Record<string, unknown> {
    return Object.fromEntries(Object.entries(this.world.state).filter(([key]) => this.def.carry.includes(key)));
  }

  step(input: Input): void {
    const { world, rt, hooks } = this;
    if (isOver(world)) return;
    if (world.status === "cleared") {
      this.start(world.seed, world.rng, world.levelIndex + 1, this.carried());
      return;
    }
    world.tick++;
    receive(this, input);
    if (world.timers.some((timer) => timer.at <= world.tick)) {
      const due = world.timers.filter((timer) => timer.at <= world.tick);
      world.timers = world.timers.filter((timer) => timer.at > world.tick);
      for (const { name, data } of due) for (const hook of hooks.onTimer) hook(rt, name, data);
    }
    for (const hook of hooks.update) hook(rt, DT);
    move(this);
    follow(this, 0.12);
    if (world.status !== "playing") return;
    const { win, lose } = this.def.rules;
    if (Array.isArray(win) && holds(this, win)) this.finish("won", "");
    else if (Array.isArray(lose) && holds(this, lose)) this.finish("lost", "");
  }

  finish(status: "won" | "lost" | "ended", message: string): void {
    const more = this.world.levelIndex + 1 < this.def.scenes.length;
    this.world.status = status === "won" && more ? "cleared" : status;
    this.world.message = message;
    if (status === "won") this.world.winner = 1;
  }

  /** Runs read-only hooks. */
  look<T>(hook: string, call: () => T): T {
    const outer = this.looking;
    this.looking = hook;
    try {
      return call();
    } finally {
      this.looking = outer;
    }
  }

  /** Every behaviour's panel as one, with all its text as strings. */
  panel(): Required<Panel> | null {
    const panels = this.look("panel", () => this.hooks.panel.flatMap((hook) => hook(this.rt) || []));
    if (!panels.length) return null;
    const joined = (part: "title" | "text") => panels.flatMap((panel) => panel[part] ?? []).join("\n");
    const buttons = panels.flatMap((panel) => panel.buttons ?? []).filter(Boolean);
    for (const { id, label } of buttons) {
      if (id === undefined || label === undefined) {
        throw new Error(`A panel button needs { id, label }, but has id ${show(id)} and label ${show(label)}.`);
      }
    }
    return { title: joined("title"), text: joined("text"), buttons };
  }
}
