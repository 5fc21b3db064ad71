/** Looking for a way to a goal. Only the replay of what is found is trusted, so any means is fair. */
import type { Input } from "../api";
import { type Dice, roll } from "../sim/random";
import type { Sim } from "../sim/sim";
import { TICKS_PER_SECOND } from "../sim/world";
import { autoplay, hint, isRealtime, options, position, randomMove, takeTurn } from "./moves";
import { BEAT, type Play, type Save } from "./play";

export interface Quest {
  reached(): boolean;
  /** Which states to prefer. By default, those with more progress and a smaller hint. */
  value?(): number;
  seat: number;
  dice: Dice;
  /** In units of Play.work, for each method. */
  budget: number;
  /** Called at each dead end, so that a failed search can say how far it got. */
  stuck?(): void;
}

const MAX_BRANCHES = 48;
const MOST_BUDGETS = 6;
const SHARE_AFTER_A_FAULT = 0.1;
const RIVALS = 6;
const WANDER_STEPS = 8;
/** Only for a game so slow that its counted budget would take minutes. */
const GIVE_UP_MS = 20_000;

export const levelCap = (sim: Sim): number =>
  (["idle", "clicker"].includes(sim.game.profile.archetype) ? 20 : 5) * 60 * TICKS_PER_SECOND;

/** A search may go on for `budget` after it last got further, up to a few budgets in all. */
function allowance(play: Play, budget: number): () => boolean {
  const [most, deadline] = [play.work + MOST_BUDGETS * budget, performance.now() + GIVE_UP_MS];
  let [best, limit] = [-1, 0];
  return () => {
    if (play.tally.gain > best) [best, limit] = [play.tally.gain, Math.min(most, play.work + budget)];
    // A game that has thrown fails whatever is found, so its findings are not kept waiting.
    const spared = play.witness.faults.length ? budget * (1 - SHARE_AFTER_A_FAULT) : 0;
    return play.work < limit - spared && performance.now() < deadline;
  };
}

const isDead = (play: Play) => play.over || play.sim.world.tick > levelCap(play.sim);

/** Follows autoplay. After each loss it rewinds, further each time, and makes a few random moves. */
export function climb(play: Play, quest: Quest): boolean {
  const { sim } = play;
  const saves = [play.save()];
  const more = allowance(play, quest.budget);
  let [best, failures, patience] = [-1, 0, 40 * TICKS_PER_SECOND];
  let gained = { gain: play.tally.gain, ticks: play.tally.ticks };
  while (more()) {
    if (!play.crashed && quest.reached()) return true;
    const { gain, ticks, moves } = play.tally;
    if (gain > gained.gain) gained = { gain, ticks };
    const stalled = ticks - gained.ticks > patience;
    if (!isDead(play) && !stalled) {
      const last = saves.at(-1) as Save;
      if (isRealtime(sim) ? ticks - last.ticks >= 5 * BEAT : moves > last.moves) saves.push(play.save());
      play.act(autoplay(play, quest.seat));
      continue;
    }
    quest.stuck?.();
    failures = gain > best ? 0 : failures + 1;
    best = Math.max(best, gain);
    if (stalled) {
      // Either it is stuck, or progress comes slowly. Go back to the last gain, and wait longer next time.
      saves.length = Math.max(1, saves.findLastIndex((save) => save.ticks <= gained.ticks + 3 * TICKS_PER_SECOND) + 1);
      patience *= 1.3;
    }
    const back = Math.floor(roll(quest.dice) * Math.min(saves.length, 3 + (failures * failures) / 16));
    saves.length = Math.max(1, saves.length - back);
    play.load(saves.at(-1) as Save);
    gained = { gain: play.tally.gain, ticks: play.tally.ticks };
    for (let n = 1 + Math.floor(roll(quest.dice) * 3); n > 0 && !quest.reached(); n--) randomMove(play, quest.dice);
  }
  quest.stuck?.();
  return false;
}

/** In real time nearly every state is new, so states count as the same when the player stands in the same place. */
function place(play: Play): string {
  const { sim } = play;
  const player = sim.world.entities[sim.def.player ?? ""]?.[0];
  return player ? `${Math.round(player.x / 24)} ${Math.round(player.y / 24)} ${play.progress | 0}` : position(sim);
}

function branches(play: Play, quest: Quest): Input[] {
  const moves = options(play, quest.dice);
  while (moves.length > MAX_BRANCHES) moves.splice(Math.floor(roll(quest.dice) * moves.length), 1);
  return play.sim.hooks.autoplay.length ? [autoplay(play, quest.seat), ...moves] : moves.length ? moves : [{}];
}

/** Beam search, wider on each pass, preferring places that it has not been. */
export function beam(play: Play, quest: Quest): boolean {
  const root = play.save();
  const more = allowance(play, quest.budget);
  const realtime = isRealtime(play.sim);
  const value = quest.value ?? (() => play.tally.gain * 1000 - hint(play));
  for (let pass = 0; more(); pass++) {
    const [width, ticks] = [Math.round(3 * 2.5 ** pass), BEAT * (pass % 2 ? 5 : 2)];
    const visits = new Map<string, number>();
    let front = [root];
    while (front.length && more()) {
      const next = new Map<string, { save: Save; rank: number }>();
      for (const save of front) {
        for (const move of more() ? branches(play.load(save), quest) : []) {
          play.load(save);
          if (realtime) play.act(move, ticks);
          const key = realtime ? place(play) : takeTurn(play, move);
          if (!play.crashed && quest.reached()) return true;
          if (isDead(play)) quest.stuck?.();
          if (isDead(play) || (!realtime && visits.has(key))) continue;
          const rank = value() - 40 * (visits.get(key) ?? 0) + roll(quest.dice);
          if (rank > (next.get(key)?.rank ?? -Infinity)) next.set(key, { save: play.save(), rank });
        }
      }
      const kept = [...next].sort((a, b) => b[1].rank - a[1].rank).slice(0, width);
      for (const [key] of kept) visits.set(key, (visits.get(key) ?? 0) + 1);
      if (!kept.length || !more()) {
        play.load(front[0] as Save);
        quest.stuck?.();
      }
      front = kept.map(([, { save }]) => save);
    }
    if (pass > 8) break; // the whole game fitted in the beam
  }
  return false;
}

/** Go-Explore: keeps the best way found to each place, and wanders on from those that were tried least. */
function wander(play: Play, quest: Quest): boolean {
  const { dice } = quest;
  const more = allowance(play, quest.budget);
  const archive = new Map([[place(play), { save: play.save(), tries: 0, value: -Infinity }]]);
  const keys = [...archive.keys()];
  while (more()) {
    const rivals = Array.from({ length: RIVALS }, () =>
      archive.get(keys[Math.floor(Math.sqrt(roll(dice)) * keys.length)] as string),
    );
    const from = rivals.reduce((a, b) =>
      b && a && (b.tries < a.tries / 2 || (a.tries >= b.tries / 2 && b.value > a.value)) ? b : a,
    );
    if (!from) break;
    from.tries++;
    play.load(from.save);
    for (let step = 0; step < WANDER_STEPS && !isDead(play); step++) {
      randomMove(play, dice);
      if (!play.crashed && quest.reached()) return true;
      if (isDead(play)) break;
      const [key, value] = [place(play), play.tally.gain * 1000 - hint(play)];
      const known = archive.get(key);
      if (!known) keys.push(key);
      if (!known || play.tally.ticks < known.save.ticks)
        archive.set(key, { save: play.save(), tries: known?.tries ?? 0, value });
    }
    quest.stuck?.();
  }
  return false;
}

/** Leaves `play` at the goal if it returns true. */
export function search(play: Play, quest: Quest): boolean {
  const root = play.save();
  if (play.sim.hooks.autoplay.length && climb(play, quest)) return true;
  if (beam(play.load(root), quest)) return true;
  return isRealtime(play.sim) && wander(play.load(root), quest);
}
