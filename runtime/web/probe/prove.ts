/** Reaching the goal that a game's profile sets. */
import { hash } from "../sim/data";
import { mix } from "../sim/random";
import { holds } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { DT, TICKS_PER_SECOND } from "../sim/world";
import { flail, idle, outcome } from "./bots";
import { inject } from "./inject";
import { autoplay, randomMove } from "./moves";
import { Play } from "./play";
import { levelCap, type Quest, search } from "./search";
import type { Witness } from "./witness";

const BUDGET = 200_000;
const LUCKS = 40;
const MAX_MISSES = 3;
const SHOWCASE = 45 * TICKS_PER_SECOND;

function snapshot(play: Play) {
  const { sim } = play;
  const player = sim.world.entities[sim.def.player ?? ""]?.[0];
  const simple = Object.entries(sim.world.state).filter(([, value]) => typeof value !== "object");
  const state = Object.fromEntries(
    simple
      .slice(0, 16)
      .map(([key, v]) => [key, typeof v === "number" ? +v.toFixed(2) : typeof v === "boolean" ? v : String(v)]),
  );
  const at = player && { x: Math.round(player.x), y: Math.round(player.y), ...sim.rt.cellAt(player.x, player.y) };
  // Something that has fallen out of the world often explains why play got stuck.
  const fallen = Object.entries(sim.world.entities).flatMap(([type, list]) =>
    sim.typeOf(type).body && list.some((e) => e.y > 3 * sim.bounds.height) ? type : [],
  );
  const rest = { fallen, levelSeconds: sim.world.tick * DT, crashed: play.crashed, hash: hash(sim.world) };
  return { ...outcome(play), ...rest, progress: play.progress, state, player: at ?? null, recording: play.recording() };
}

/** Where an attempt ended: at its goal, or else at the furthest point that it got to. */
export type Attempt = ReturnType<typeof snapshot> & { goal: string; seed: number; seat: number; reached: boolean };

export class Prover {
  constructor(
    private readonly sim: Sim,
    private readonly witness: Witness,
  ) {}

  /** `toBeat` is the progress that unskilled play makes, for games played for score. */
  attempts(toBeat: () => number): Attempt[] {
    const { def, game } = this.sim;
    const { goalKind, players } = game.profile;
    const [first, ...others] = def.seeds as [number, ...number[]];
    if (goalKind === "toy") return [this.showcase(first)];
    const { milestone, endgame, win } = def.rules;
    const one = (seed: number) => (milestone || win ? this.levels(seed, 1) : this.round(seed, toBeat()));
    const attempts = [one(first)];
    if (!attempts[0]?.reached) return attempts;
    if (players > 1 && win) attempts.push(this.levels(first, 2));
    if (milestone && endgame) attempts.push(this.levels(first, 1, true));
    // If no level was laid out by chance, the first proof holds for every seed.
    for (const seed of this.sim.seeded ? others : []) {
      if (attempts.filter(({ reached }) => !reached).length < MAX_MISSES) attempts.push(one(seed));
    }
    return attempts;
  }

  private pursue(play: Play, quest: Pick<Quest, "reached" | "seat" | "budget">) {
    let furthest = null as ReturnType<typeof snapshot> | null;
    const stuck = () => {
      if (!furthest || play.tally.gain > furthest.gain) furthest = snapshot(play);
    };
    const dice = { rng: mix(play.origin?.luck ?? 0, this.sim.world.levelIndex) };
    this.sim.spareDice.rng = dice.rng;
    const reached = !play.crashed && search(play, { ...quest, dice, stuck });
    return { reached, furthest };
  }

  /** Wins level after level, up to the milestone if there is one. */
  private levels(seed: number, seat: number, fromEndgame = false): Attempt {
    const { sim } = this;
    const { milestone, endgame } = sim.def.rules;
    const goal = fromEndgame ? "endgame" : milestone ? "milestone" : "win";
    const won = () => sim.world.status === "won" && sim.world.winner === seat;
    const done = () => won() || (goal === "milestone" && milestone !== null && holds(sim, milestone));
    const reached = () => done() || sim.world.status === "cleared";
    const lucks = sim.game.profile.chance ? LUCKS : 1;
    for (let luck = 1; ; luck++) {
      const play = new Play(sim, this.witness, "autoplay and search", false).start(seed, luck);
      if (fromEndgame && endgame) play.guard(() => inject(play, endgame));
      let result = { reached: true, furthest: null as ReturnType<typeof snapshot> | null };
      while (result.reached && !done()) {
        if (sim.world.status === "cleared") play.act({});
        result = this.pursue(play, { reached, seat, budget: BUDGET / Math.min(lucks, 10) });
      }
      if (result.reached) return { ...snapshot(play), goal, seed, seat, reached: true };
      if (luck === lucks) return { ...(result.furthest ?? snapshot(play)), goal, seed, seat, reached: false };
    }
  }

  /** Plays well for a while, and then badly until the round ends. */
  private round(seed: number, toBeat: number): Attempt {
    const { sim } = this;
    const play = new Play(sim, this.witness, "autoplay and search", false).start(seed, 1);
    const root = play.save();
    const ahead = () => play.tally.gain > toBeat * 1.2;
    const going = () => play.tally.ticks < (ahead() ? SHOWCASE : levelCap(sim));
    while (sim.hooks.autoplay.length && !play.over && going()) play.act(autoplay(play, 1));
    if (!ahead() && !sim.game.profile.chance) {
      const plain = play.save();
      if (!this.pursue(play.load(root), { reached: ahead, seat: 1, budget: BUDGET }).reached) play.load(plain);
    }
    const peak = play.save();
    if (!idle(play, levelCap(sim)).over) flail(play.load(peak), 2 * levelCap(sim), seed);
    return { ...snapshot(play), goal: "round", seed, seat: 1, reached: play.over && !play.crashed };
  }

  private showcase(seed: number): Attempt {
    const play = new Play(this.sim, this.witness, "autoplay and random input", false).start(seed, 1);
    const dice = { rng: seed };
    while (!play.over && play.tally.ticks < SHOWCASE / 3) {
      if (this.sim.hooks.autoplay.length) play.act(autoplay(play, 1));
      else randomMove(play, dice);
    }
    return { ...snapshot(play), goal: "play", seed, seat: 1, reached: !play.crashed };
  }

  /** The same facts for a line of play that was found some other way. */
  static of(play: Play, goal: string, reached: boolean): Attempt {
    return { ...snapshot(play), goal, seed: play.origin?.seed ?? 0, seat: 1, reached };
  }
}
