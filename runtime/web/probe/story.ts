/** Mapping a game with endings: which can be reached, and whether a player can get stranded. */
import { hash } from "../sim/data";
import type { Sim } from "../sim/sim";
import { autoplay, options, position, takeTurn } from "./moves";
import { Play, type Save } from "./play";
import { type Attempt, Prover } from "./prove";
import { climb } from "./search";
import type { Witness } from "./witness";

const MAX_STATES = 4000;
/** Once every ending is found, the search for dead ends stops at this many states, over all seeds. */
const ENOUGH_STATES = 600;

interface State {
  save: Save;
  parents: State[];
  /** Whether an end is known to be reachable from here, or may be because its moves were never tried. */
  hopeful: boolean;
}

function map(play: Play, enough: number) {
  const { sim } = play;
  const dice = { rng: 3 };
  const endings = new Map<string, Attempt>();
  const root: State = { save: play.save(), parents: [], hopeful: true };
  const states = new Map([[position(sim), root]]);
  // Passages that were seen least go first, so counters and inventories do not drown the search.
  const queues: State[][] = [[root]];
  const sightings = new Map<string, number>();
  const note = () => {
    const { ending, status } = sim.world;
    if (ending && !play.crashed && !endings.has(ending)) endings.set(ending, Prover.of(play, "ending", true));
    if (status === "cleared") play.act({});
  };

  if (sim.hooks.autoplay.length) {
    climb(play, { reached: () => sim.world.status === "ended", seat: 1, dice, budget: 30_000 });
    note();
  }
  const limit = () => (endings.size < Object.keys(sim.def.rules.endings).length ? MAX_STATES : enough);
  for (let tried = 0; tried < limit() && play.work < 3e6; tried++) {
    const state = queues.find((queue) => queue?.length)?.shift();
    if (!state) break;
    state.hopeful = false;
    play.load(state.save);
    for (const move of [...options(play, dice), autoplay(play, 1), {}]) {
      takeTurn(play.load(state.save), move);
      note();
      state.hopeful ||= play.over;
      if (play.over) continue;
      const key = position(sim);
      if (!states.has(key)) {
        const fresh: State = { save: play.save(), parents: [], hopeful: true };
        let passage = "";
        play.guard(() => {
          passage = hash(sim.panel());
        });
        const seen = sightings.get(passage) ?? 0;
        sightings.set(passage, seen + 1);
        states.set(key, fresh);
        queues[seen] ??= [];
        queues[seen].push(fresh);
      }
      states.get(key)?.parents.push(state);
    }
  }

  const alive = new Set([...states.values()].filter((state) => state.hopeful));
  for (const state of alive) for (const parent of state.parents) alive.add(parent);
  const stranded = [...states.values()].find((state) => !alive.has(state));
  const longest = [...endings.values()].sort((a, b) => b.moves - a.moves);
  return {
    attempts: longest.length ? longest : [Prover.of(play, "ending", false)],
    deadEnd: stranded && Prover.of(play.load(stranded.save), "ending", false),
    states: states.size,
  };
}

/** Maps the story once for each different way that its seeds begin it. An ending may belong to some of them only. */
export function explore(sim: Sim, witness: Witness) {
  const begin = (seed: number) => new Play(sim, witness, "a bot trying every choice").start(seed, 1);
  const openings = new Map(sim.def.seeds.toReversed().map((seed) => [position(begin(seed).sim), seed]));
  const seeds = sim.def.seeds.filter((seed) => [...openings.values()].includes(seed));
  const maps = seeds.map((seed) => map(begin(seed), ENOUGH_STATES / seeds.length));
  return {
    attempts: maps.flatMap(({ attempts }) => attempts),
    deadEnd: maps.find(({ deadEnd }) => deadEnd)?.deadEnd,
    states: maps.reduce((sum, { states }) => sum + states, 0),
  };
}
