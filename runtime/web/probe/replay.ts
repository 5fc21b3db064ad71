/** Playing a recording again: through the shell, and in ways that must not change its result. */
import type { App } from "../shell/app";
import { clone, hash } from "../sim/data";
import { sustained } from "../sim/input";
import type { Sim } from "../sim/sim";
import { DT, isOver, type World } from "../sim/world";
import { compose } from "../view/frame";
import { difference } from "./audit";
import { autoplay, hint, options, randomMove } from "./moves";
import { heartbeat, Play, type Recording } from "./play";
import { Witness } from "./witness";

const COMPARED_TICKS = 2400;
const CHECKPOINTS = 12;
const STILLS = 8;
const STILL_WIDTH = 300;

function still(app: App): string {
  app.render();
  const { canvas } = app.adapter;
  const small = Object.assign(document.createElement("canvas"), {
    width: STILL_WIDTH,
    height: (STILL_WIDTH * canvas.height) / canvas.width,
  });
  small.getContext("2d")?.drawImage(canvas, 0, 0, small.width, small.height);
  return small.toDataURL("image/jpeg", 0.8).split(",")[1] as string;
}

/** Feeds the recording to the shipped shell, as its devices would, and then keeps pressing things. */
export function throughShell(app: App, { seed, luck, inputs }: Recording, filmed: boolean) {
  const { sim } = app;
  const play = new Play(sim, new Witness(sim, []), "the replay", false).start(seed, luck);
  const total = inputs.reduce((sum, [ticks]) => sum + ticks, 0);
  const film: [number, string][] = [];
  let played = 0;
  app.show("playing");
  play.guard(() => {
    for (const [ticks, input] of inputs) {
      heartbeat();
      for (let tick = 0; tick < ticks; tick++) {
        app.tick(tick ? sustained(input) : input);
        if (++played < ((film.length + 1) * total) / STILLS || !filmed) continue;
        new Play(sim, play.witness, "the film").guard(() => film.push([played * DT, still(app)]));
      }
    }
  });
  const end = hash(sim.world);
  const ended = isOver(sim.world);
  if (ended) for (const move of options(play, { rng: 1 })) app.tick(move);
  return { hash: end, latched: !ended || (hash(sim.world) === end && app.screen === "ended"), film };
}

/** The ways in which the same input gave a different world. */
export function divergences(sim: Sim, witness: Witness, recording: Recording) {
  const total = recording.inputs.reduce((sum, [ticks]) => sum + ticks, 0);
  const span = Math.min(total, COMPARED_TICKS);
  const run = (meddle: (play: Play) => void): World[] => {
    const play = new Play(sim, witness, "the replay", false);
    const worlds: World[] = [];
    play.follow(recording, () => {
      if (play.tally.ticks < (worlds.length * span) / CHECKPOINTS) return;
      worlds.push(clone(sim.world));
      meddle(play);
      return worlds.length > CHECKPOINTS && "stop";
    });
    return [...worlds, clone(sim.world)];
  };
  const dice = { rng: 11 };
  const rewind = (play: Play) => {
    const save = play.save();
    for (let i = 0; i < 4; i++) randomMove(play, dice);
    play.load(save);
  };
  const meddlings: Record<string, (play: Play) => void> = {
    restart: () => {},
    restore: rewind,
    "draw overlay": (play) => play.guard(() => compose(sim)),
    panel: (play) => play.guard(() => sim.panel()),
    "autoplay moves hint": (play) => void [autoplay(play, 1), options(play, dice), hint(play)],
  };
  const expected = run(() => {});
  const hashes = expected.map(hash);
  const differs = (meddle: (play: Play) => void) => {
    const worlds = run(meddle);
    const index = worlds.findIndex((world, i) => hash(world) !== hashes[i]);
    return index < 0 ? null : difference(expected[index], worlds[index]);
  };
  // All at once is enough for a sound game. Only a faulty one needs them apart, to name the cause.
  const found = differs((play) => {
    for (const meddle of Object.values(meddlings)) meddle(play);
  });
  if (!found) return null;
  for (const [cause, meddle] of Object.entries(meddlings)) {
    const alone = differs(meddle);
    if (alone) return { cause, difference: alone, recording };
  }
  return { cause: "restart", difference: found, recording };
}
