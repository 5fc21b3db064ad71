/** Finding, for each control, a moment at which it matters, and then trying it there with real events. */
import type { Input, Point } from "../api";
import type { Control } from "../game";
import type { App } from "../shell/app";
import { hash } from "../sim/data";
import { listed } from "../sim/input";
import type { Sim } from "../sim/sim";
import { DT } from "../sim/world";
import { compose } from "../view/frame";
import { flail } from "./bots";
import { pose } from "./looks";
import { options, strayMoves } from "./moves";
import { Play } from "./play";
import type { Moment, Tour } from "./tour";
import type { Witness } from "./witness";

/** A control must show within these ticks: so many with it down, and as many again after its release. */
const STRETCHES = [2, 13];
const WAYS: Record<string, Point> = {
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
};

interface Trial extends Moment {
  /** Other keys that are held meanwhile, as sprinting needs walking. */
  along: string[];
}

function visible(sim: Sim): string {
  const { status, state, entities } = sim.world;
  try {
    return hash([status, state, entities, compose(sim), sim.panel()]);
  } catch {
    return hash([status, state, entities]); // the stability gate reports the error
  }
}

export class Controls {
  private readonly trials = new Map<string, Trial>();
  private readonly play: Play;
  private expected: string[] = [];
  private seen: string[] = [];

  constructor(
    private readonly app: App,
    witness: Witness,
    private readonly tour: Tour,
  ) {
    this.play = new Play(app.sim, witness, "a test of the controls", false);
  }

  /** For each control: whether it ever has an effect, and whether it moves the player the wrong way. */
  survey() {
    return Object.entries(this.app.sim.def.controls).map(([id, control]) => {
      for (const trial of this.candidates(id, control)) {
        const [used, unused] = [this.simulate(trial, trial.input), this.simulate(trial, {})];
        if (used.join() === unused.join()) continue;
        this.trials.set(id, trial);
        return { id, works: true, reversed: this.isReversed(id) };
      }
      return { id, works: false, reversed: false };
    });
  }

  /** Puts the page at the control's moment, and says where on the page to act. */
  stage(id: string) {
    const { app } = this;
    const trial = this.trials.get(id) as Trial;
    this.expected = this.simulate(trial, {});
    this.seen = [];
    (document.activeElement as HTMLElement | null)?.blur();
    pose(app, trial);
    this.play.guard(() => app.updatePage());
    app.devices.hold("another hand", trial.along);
    const { tap, drag, pointer, button, text, type } = trial.input;
    const centre = (selector: string) => {
      const node = document.querySelector(selector);
      node?.scrollIntoView({ block: "nearest" });
      const box = node?.getBoundingClientRect();
      return box?.width ? { x: box.left + box.width / 2, y: box.top + box.height / 2 } : null;
    };
    const onStage = (x: number, y: number) => {
      const box = app.stage.getBoundingClientRect();
      const { camera, width, height, clamp } = app.sim.rt;
      const share = (offset: number) => clamp(0.5 + offset, 0.01, 0.99);
      return {
        x: box.left + box.width * share((x - camera.x) / width),
        y: box.top + box.height * share((y - camera.y) / height),
      };
    };
    const point = tap ?? drag ?? pointer;
    if (point) return { at: onStage(point.x, point.y), to: drag && onStage(drag.toX, drag.toY) };
    if (button !== undefined) return { at: centre(`[data-button="${CSS.escape(button)}"]`) };
    if (type !== undefined) return { at: centre(`[data-type="${type}"]`), text: type };
    return text === undefined ? { at: centre(`[data-control="${id}"]`) } : { at: centre(".entry input"), text };
  }

  /** Lets half of the trial's time pass. Returns whether the game has so far differed from one left alone. */
  advance(): boolean {
    for (const ticks of STRETCHES) {
      this.play.guard(() => {
        for (let i = 0; i < ticks && this.app.screen === "playing"; i++) this.app.advance(DT * 1000);
      });
      this.seen.push(visible(this.app.sim));
    }
    return this.seen.some((state, index) => state !== this.expected[index]);
  }

  private simulate({ save, along }: Trial, input: Input): string[] {
    const { play } = this;
    play.load(save);
    const down = { ...input, hold: [...listed(input.hold), ...along] };
    const inputs = [down, { hold: down.hold, pointer: input.pointer }, { hold: along }, { hold: along }];
    return inputs.map((next, index) => {
      if (play.sim.world.status === "playing") play.act(next, STRETCHES[index % 2]);
      return visible(play.sim);
    });
  }

  private *candidates(id: string, { kind }: Control): Generator<Trial> {
    const { play, tour } = this;
    const dice = { rng: 9 };
    const used = tour.uses.get(kind === "key" ? `key ${id}` : kind) ?? [];
    const wandering = function* () {
      for (const [index, { save }] of tour.spread.entries()) {
        for (const ticks of [20, 120, 600])
          if (!flail(play.load(save), ticks, index).over) yield { save: play.save(), input: {} };
      }
    };
    for (const moments of [used, tour.spread, wandering()] as Iterable<Moment>[]) {
      for (const { save, input } of moments) {
        if (kind === "key") {
          const others = listed(input.hold).filter((other) => other !== id);
          yield { save, input: { hold: [id] }, along: [] };
          if (others.length) yield { save, input: { hold: [id] }, along: others };
          continue;
        }
        const moves = [input, ...options(play.load(save), dice), ...strayMoves(play.sim, dice)];
        for (const move of moves.filter((other) => other[kind] !== undefined).slice(0, 12)) {
          yield { save, input: { [kind]: move[kind] }, along: [] };
        }
      }
    }
  }

  /** True if, whenever the control moves the player, it moves it against its own name. */
  private isReversed(id: string): boolean {
    const { play } = this;
    const way = WAYS[id];
    const { player } = play.sim.def;
    if (!way || !player) return false;
    const reach = (save: Moment["save"], input: Input) => {
      play.load(save).act(input, 12);
      const e = play.sim.world.entities[player]?.[0];
      return e ? e.x * way.x + e.y * way.y : NaN;
    };
    const shifts = this.tour.spread.map(({ save }) => reach(save, { hold: [id] }) - reach(save, {}));
    return shifts.filter((shift) => shift < -4).length > shifts.length / 2 && !shifts.some((shift) => shift > 1);
  }
}
