/**
 * How hard a game is for a person. A search sees the future and beats absurd settings, so this player does not:
 * it acts on what it saw 200 ms ago, guesses the dice, has a person's hands, and slips.
 */
import type { Input } from "../api";
import { clone } from "../sim/data";
import { sustained } from "../sim/input";
import { choose, type Dice, mix, roll } from "../sim/random";
import { holds } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { DT } from "../sim/world";
import { autoplay, isRealtime, options } from "./moves";
import { BEAT, isEvent, Play } from "./play";
import { levelCap } from "./search";
import { Witness } from "./witness";

/** The share of decisions that go wrong, from a sharp player to a careless one. */
const SLIPS = [0.01, 0.03, 0.06, 0.09, 0.13, 0.17, 0.22, 0.28, 0.36, 0.45];
const DELAY_BEATS = 2;
const LAPSE_BEATS = 3;
const BEATS_BETWEEN_TAPS = 3;
const BEATS_BETWEEN_TURNS = 5;
/** In a game played for score, lasting this long counts as a win. */
const GOOD_RUN = { seconds: 75, moves: 80 };

/** What autoplay would do once the inputs that are already on their way have landed. */
function foresee(play: Play, pending: Input[], dice: Dice): Input {
  const { sim } = play;
  const real = sim.world;
  sim.world = { ...clone(real), rng: mix(dice.rng, real.tick) };
  const daydream = new Play(sim, play.witness, "a guess", false);
  for (const input of pending) if (sim.world.status === "playing") daydream.act(input);
  const input = sim.world.status === "playing" ? autoplay(daydream, 1) : sustained(pending.at(-1) ?? {});
  sim.world = real;
  return input;
}

function shaky(input: Input, slip: number, dice: Dice): Input {
  const off = () => (roll(dice) - roll(dice)) * (8 + 110 * slip);
  if (input.tap) return { ...input, tap: { x: input.tap.x + off(), y: input.tap.y + off() } };
  return input.drag
    ? { ...input, drag: { ...input.drag, toX: input.drag.toX + off(), toY: input.drag.toY + off() } }
    : input;
}

/** How much of the game one player gets through, from 0 to 1. */
function attempt(play: Play, slip: number, dice: Dice): number {
  const { sim, tally } = play;
  const { win, milestone } = sim.def.rules;
  const realtime = isRealtime(sim);
  const lasted = () => (realtime ? (tally.ticks * DT) / GOOD_RUN.seconds : tally.moves / GOOD_RUN.moves);
  const pending: Input[] = Array(realtime ? DELAY_BEATS : 0).fill({});
  let [rest, lapse] = [0, 0];
  while (!play.over && sim.world.tick < levelCap(sim)) {
    if (milestone ? holds(sim, milestone) : !win && lasted() >= 1) return 1;
    let input: Input = {};
    if (lapse-- > 0) input = sustained(pending.at(-1) ?? {});
    else if (rest-- <= 0 && sim.world.status === "playing") {
      input = realtime ? foresee(play, pending, dice) : autoplay(play, 1);
      // In real time a slip is mostly looking away; otherwise it is a wrong move.
      if ((realtime || isEvent(input)) && roll(dice) < slip) {
        if (realtime && roll(dice) < 0.8) lapse = LAPSE_BEATS;
        else input = choose(dice, options(play, dice)) ?? {};
      }
    }
    if (!realtime && isEvent(input)) rest = BEATS_BETWEEN_TURNS;
    else if (input.tap || input.drag || input.button) rest = BEATS_BETWEEN_TAPS - 1;
    pending.push(shaky(input, slip, dice));
    play.act(pending.shift() as Input, BEAT);
  }
  const { status, levelIndex } = sim.world;
  return win || milestone ? (levelIndex + Number(status === "won")) / sim.def.scenes.length : Math.min(1, lasted());
}

/** The mean share of the game that players of each skill get through. */
export function ease(sim: Sim): number | null {
  const { rules, seeds } = sim.def;
  const { goalKind, players } = sim.game.profile;
  if (!rules.lose || !sim.hooks.autoplay.length || players > 1 || (goalKind !== "win" && goalKind !== "score"))
    return null;
  const witness = new Witness(sim, []);
  const shares = SLIPS.map((slip, index) => {
    const luck = 1000 + index;
    sim.spareDice.rng = luck;
    return attempt(new Play(sim, witness, "a person", false).start(seeds[index % seeds.length] as number, luck), slip, {
      rng: luck,
    });
  });
  return shares.reduce((sum, share) => sum + share) / shares.length;
}
