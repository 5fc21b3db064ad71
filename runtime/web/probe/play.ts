/** One line of play: it steps the game, records the inputs, and can be saved and rewound. */
import type { Input } from "../api";
import { isEvent, type Recording } from "../shell/rerun";
import { clone } from "../sim/data";
import { listed, sustained } from "../sim/input";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { DT, isOver, TICKS_PER_SECOND, type World } from "../sim/world";
import type { Witness } from "./witness";

export type { Recording };
export { isEvent };

interface Trail {
  before: Trail | null;
  ticks: number;
  input: Input;
  /** The tally's gain once it was played. */
  gain: number;
}

interface Tally {
  trail: Trail | null;
  ticks: number;
  moves: number;
  /** How far progress has risen, summed over levels. */
  gain: number;
  peak: number;
}

export interface Save extends Tally {
  world: World;
  /** Null once the state was injected, since no input then leads here. */
  origin: { seed: number; luck: number } | null;
}

/** Ten decisions a second, which is about a person's limit. */
export const BEAT = 6;
const CURVE_POINTS = 80;
const STUDY_EVERY = 45;
const HEARTBEAT_MS = 400;
const now = performance.now.bind(performance);
let lastHeartbeat = 0;

/** Tells the checker that the page is busy, not hung. */
export function heartbeat(): void {
  if (now() - lastHeartbeat < HEARTBEAT_MS) return;
  lastHeartbeat = now();
  console.debug("heartbeat");
}

export class Play {
  tally: Tally = { trail: null, ticks: 0, moves: 0, gain: 0, peak: 0 };
  origin: Save["origin"] = null;
  crashed = false;
  /** Counted effort, so that a search's budget does not depend on the machine. */
  work = 0;
  private studiedAt = -Infinity;

  constructor(
    readonly sim: Sim,
    readonly witness: Witness,
    readonly bot: string,
    /** Whether to study the world along the way. Searches do not, and their result is replayed. */
    private readonly watchful = true,
  ) {}

  get over(): boolean {
    return this.crashed || isOver(this.sim.world);
  }

  get progress(): number {
    return Number(read(this.sim, this.sim.def.rules.progress)) || 0;
  }

  start(seed: number, luck: number, level = 0): this {
    this.origin = level ? null : { seed, luck };
    this.tally = { trail: null, ticks: 0, moves: 0, gain: 0, peak: 0 };
    this.crashed = false;
    this.guard(() => this.sim.start(seed, luck, level));
    this.tally.peak = this.progress;
    this.watch(true);
    return this;
  }

  /** Plays up to `ticks` ticks, stopping where a level or the game ends. */
  act(input: Input, ticks = BEAT): void {
    const { sim, tally } = this;
    if (this.over) return;
    heartbeat();
    const entering = sim.world.status === "cleared";
    const step: Trail = { before: tally.trail, ticks: 0, input, gain: tally.gain };
    tally.trail = step;
    this.guard(() => {
      const rest = sustained(input);
      do sim.step(step.ticks++ ? rest : input);
      while (step.ticks < ticks && sim.world.status === "playing" && !entering);
    });
    tally.ticks += step.ticks;
    const event = isEvent(input);
    if (event || listed(input.hold).length) tally.moves++;
    const { progress } = this;
    if (!entering) tally.gain += Math.max(0, progress - tally.peak);
    step.gain = tally.gain;
    tally.peak = entering ? progress : Math.max(progress, tally.peak);
    this.work += step.ticks * (1 + this.crowd() / 50);
    this.witness.anyLoss ||= sim.world.status === "lost" && this.origin !== null;
    this.watch(entering || sim.world.status !== "playing" || (event && sim.game.profile.tickModel !== "realtime"));
  }

  save(): Save {
    this.work += 5 + this.crowd() / 2;
    return { ...this.tally, origin: this.origin, world: clone(this.sim.world) };
  }

  load({ world, origin, ...tally }: Save): this {
    this.sim.world = clone(world);
    this.work += 5 + this.crowd() / 2;
    return Object.assign(this, { tally, origin, crashed: false, studiedAt: tally.ticks });
  }

  recording(): Recording | null {
    const inputs: Recording["inputs"] = [];
    for (let step = this.tally.trail; step; step = step.before) {
      const later = inputs.at(-1);
      if (later && JSON.stringify(later[1]) === JSON.stringify(sustained(step.input))) {
        inputs[inputs.length - 1] = [step.ticks + later[0], step.input];
      } else inputs.push([step.ticks, step.input]);
    }
    return this.origin && { ...this.origin, inputs: inputs.reverse() };
  }

  /** Progress over time, as [seconds, gain]. */
  curve(): [number, number][] {
    const points: [number, number][] = [];
    const gap = this.tally.ticks / CURVE_POINTS;
    let [ticks, due] = [this.tally.ticks, this.tally.ticks];
    for (let step = this.tally.trail; step; ticks -= step.ticks, step = step.before) {
      if (ticks > due) continue;
      points.push([ticks * DT, step.gain]);
      due = ticks - gap;
    }
    return [[0, 0], ...points.reverse()];
  }

  /** Plays a recording from its start, calling `before` ahead of each short stretch. */
  follow({ seed, luck, inputs }: Recording, before: (input: Input) => unknown = () => {}): this {
    this.start(seed, luck);
    for (const [ticks, first] of inputs) {
      const [from, to] = [this.tally.ticks, this.tally.ticks + ticks];
      while (this.tally.ticks < to && !this.over) {
        const input = this.tally.ticks === from ? first : sustained(first);
        if (before(input) === "stop") return this;
        this.act(input, Math.min(5 * BEAT, to - this.tally.ticks));
      }
    }
    return this;
  }

  guard(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.crashed = true;
      this.witness.fault(error, this);
      this.work += TICKS_PER_SECOND; // an error with its stack costs as much as many ticks
    }
  }

  private watch(now: boolean): void {
    if (!this.watchful || this.crashed) return;
    this.witness.glance(this);
    if (!now && this.tally.ticks - this.studiedAt < STUDY_EVERY) return;
    this.studiedAt = this.tally.ticks;
    try {
      this.witness.study();
    } catch (error) {
      this.witness.fault(error, this); // the simulation itself is whole, so play goes on for the other gates
    }
  }

  private crowd(): number {
    let count = 0;
    for (const type in this.sim.world.entities) count += this.sim.world.entities[type]?.length ?? 0;
    return count;
  }
}
