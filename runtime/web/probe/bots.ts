/** Players with no skill, whose results are the baseline for skilled play. */
import type { Input } from "../api";
import { sustained } from "../sim/input";
import { mix } from "../sim/random";
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { DT, TICKS_PER_SECOND } from "../sim/world";
import { isRealtime, options, position, randomMove } from "./moves";
import { BEAT, Play } from "./play";
import { beam, levelCap } from "./search";
import type { Witness } from "./witness";

const SECOND = TICKS_PER_SECOND;
const MAX_OPENINGS = 8;
const RANDOM_LOSS_BUDGET = 20_000;
const STRAY_SHARE = 0.25;

export function outcome(play: Play) {
  const { status, winner, levelIndex, state, message, ending } = play.sim.world;
  const { ticks, moves, gain } = play.tally;
  const score = typeof state.score === "number" ? state.score : gain;
  const how = {
    bot: play.bot,
    seconds: ticks * DT,
    moves,
    gain,
    score,
    position: position(play.sim),
    curve: play.curve(),
  };
  return { ...how, status, winner, ending, message, level: levelIndex };
}

export type Outcome = ReturnType<typeof outcome>;

export function idle(play: Play, ticks: number, input: Input = {}): Play {
  for (const end = play.tally.ticks + ticks; !play.over && play.tally.ticks < end; ) play.act(input, 5 * BEAT);
  return play;
}

export function flail(play: Play, ticks: number, salt: number): Play {
  const dice = { rng: mix(salt, 7) };
  for (const end = play.tally.ticks + ticks; !play.over && play.tally.ticks < end; )
    randomMove(play, dice, STRAY_SHARE);
  return play;
}

/** Doing nothing, each single opening move, and random input. `ticks` is how long each may play. */
export function baselines(sim: Sim, witness: Witness, ticks: number) {
  const { seeds } = sim.def;
  const fresh = (bot: string, n = 0) => new Play(sim, witness, bot).start(seeds[n % seeds.length] as number, n + 1);
  const report = (play: Play) => ({
    ...outcome(play),
    recording: sim.world.status === "won" ? play.recording() : null,
  });

  const openings = options(fresh("idling"), { rng: 1 }).filter(
    (move) => Object.keys(move).length && (move.hold?.length ?? 0) < 2,
  );
  const single = openings.slice(0, MAX_OPENINGS).map((move) => {
    const play = fresh(`the one input ${JSON.stringify(move.hold ? sustained(move) : move)}`);
    play.act(move);
    // It goes on for as long as it is getting somewhere.
    for (let gain = -1; play.tally.gain > gain && play.tally.ticks < ticks; ) {
      gain = play.tally.gain;
      idle(play, (isRealtime(sim) ? 10 : 3) * SECOND, sustained(move));
    }
    return report(play);
  });

  const random: Outcome[] = [];
  const runs = () => (sim.game.profile.chance ? 8 : random.every(({ status }) => status === "won") ? 6 : 3);
  while (random.length < runs())
    random.push(outcome(flail(fresh("random input", random.length), ticks, random.length)));
  return { idle: report(idle(fresh("idling"), ticks)), single, random };
}

/** Tries harder and harder to lose, from the start of each level that was reached. */
export function seekLoss(sim: Sim, witness: Witness, starts: ReturnType<Play["save"]>[]): boolean {
  const play = new Play(sim, witness, "a bot trying to lose");
  const rule = sim.def.rules.lose;
  const life = ["lives", "health", "hp"].find((key) => key in sim.def.state) ?? "lives";
  const gap = () =>
    Array.isArray(rule) ? Math.abs(read(sim, rule[0]) - read(sim, rule[2])) : read(sim, `$state.${life}`);
  const value = () => -1000 * gap() || 0;
  const quest = { reached: () => witness.anyLoss, value, seat: 2, dice: { rng: 5 }, budget: 150_000 };
  const ways = [
    (n: number) => flail(play, levelCap(sim) / 5, 100 + n),
    () => idle(play, levelCap(sim) * 2),
    // Random play may also win, so a short game gets many tries.
    (n: number) => {
      const [start, limit] = [play.save(), play.work + RANDOM_LOSS_BUDGET];
      for (let round = 0; play.work < limit && !witness.anyLoss; round++)
        flail(play.load(start), levelCap(sim), 200 + n + 9 * round);
    },
    () => beam(play, quest),
  ];
  for (const way of ways) {
    for (const [n, start] of [...starts.entries()].reverse().slice(0, 4)) {
      if (witness.anyLoss) return true;
      play.load(start);
      way(n);
    }
  }
  return witness.anyLoss;
}
