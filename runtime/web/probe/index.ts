/** The probe. It is put in the page before the game, plays it, and reports facts; the gates, in Python, decide. */
import type { App } from "../shell/app";
import { HOOK_NAMES } from "../sim/sim";
import { TICKS_PER_SECOND } from "../sim/world";
import { baselines, flail, seekLoss } from "./bots";
import { breach, type Claim } from "./claims";
import { Controls } from "./controls";
import { ease } from "./difficulty";
import { busiest, fit, measure, pose } from "./looks";
import { Play, type Recording } from "./play";
import { Prover } from "./prove";
import { divergences, throughShell } from "./replay";
import { explore } from "./story";
import { type Moment, tour } from "./tour";
import { Witness } from "./witness";

const MINUTE = 60 * TICKS_PER_SECOND;
const SAMPLES = 4;

function once<T>(compute: () => T): () => T {
  let cache: [T] | undefined;
  return () => {
    cache ??= [compute()];
    return cache[0];
  };
}

function createProbe(app: App, claims: Claim[]) {
  const { sim } = app;
  const { goalKind, players } = sim.game.profile;
  const witness = new Witness(
    sim,
    claims.flatMap((claim) => (claim.kind === "invariant" ? [claim.check] : [])),
  );
  const fresh = (bot: string) => new Play(sim, witness, bot).start(sim.def.seeds[0] as number, 1);
  sim.onEffect = null;
  sim.exacting = true;

  const playsForScore = goalKind === "score" && !sim.def.rules.win && !sim.def.rules.milestone;
  const unskilled = once((): ReturnType<typeof baselines> => {
    const skilled = playsForScore ? 0 : (goal().attempts[0]?.seconds ?? 0) * TICKS_PER_SECOND;
    return baselines(
      sim,
      witness,
      Math.min(5 * MINUTE, Math.max(goalKind === "toy" ? MINUTE / 4 : MINUTE, skilled * 1.25)),
    );
  });
  const toBeat = () => {
    const { idle, random } = unskilled();
    return Math.max(idle.gain, random.reduce((sum, { gain }) => sum + gain, 0) / random.length);
  };
  const goal = once(() =>
    goalKind === "ending" ? explore(sim, witness) : { attempts: new Prover(sim, witness).attempts(toBeat) },
  );
  const proof = () => goal().attempts[0]?.recording as Recording;
  const trip = once(() => tour(sim, witness, proof()));
  const controls = once(() => new Controls(app, witness, trip()));
  const canLose = once(() => seekLoss(sim, witness, trip().levelStarts));
  const spread = (share: number) => trip().spread[Math.floor(share * trip().spread.length)] as Moment;
  const samples = () => Array.from({ length: SAMPLES }, (_, i) => spread(i / SAMPLES + (i && 0.1)));
  const liveliest = once(() => busiest(app, trip().spread));
  /** An error gives null here, and is the stability gate's to report. */
  function drawing<T>(action: () => T): T | null {
    let result: T | null = null;
    new Play(sim, witness, "drawing the proof").guard(() => {
      result = action();
    });
    return result;
  }

  return {
    goal,
    unskilled,
    replay: (recording: Recording, filmed: boolean) => throughShell(app, recording, filmed),
    ease: () => ease(sim),
    canLose,
    divergence: () =>
      divergences(sim, witness, proof()) ??
      divergences(sim, witness, flail(fresh("random input"), MINUTE / 6, 99).recording() as Recording),
    claims() {
      trip();
      unskilled();
      return claims.map((claim) => breach(sim, witness, claim));
    },
    measure: () => drawing(() => measure(app, samples())),
    fit: () => drawing(() => fit(app, samples())),
    /** Shows the game in mid-play, for a screenshot. */
    pose() {
      document.documentElement.style.opacity = "";
      drawing(() => {
        pose(app, liveliest());
        app.render();
      });
    },
    surveyControls: () => controls().survey(),
    stageControl: (id: string) => controls().stage(id),
    advanceControl: () => controls().advance(),
    wiring: () => ({
      seen: [...witness.types],
      // For the safety review. A counter would fill the list, so of texts that differ only in digits, one is kept.
      texts: [...new Map([...witness.texts].map((text) => [text.replace(/\d+/g, "0"), text])).values()].slice(0, 2000),
      hooks: sim.behaviors.map((hooks) => HOOK_NAMES.filter((name) => typeof hooks[name] === "function")),
    }),
    faults() {
      unskilled();
      if (sim.def.rules.lose && players === 1 && goal().attempts[0]?.reached) canLose();
      // Late levels get random input too, which from the start would never reach them.
      for (const [index, save] of trip().levelStarts.slice(1).entries())
        flail(fresh("random input").load(save), MINUTE / 6, index);
      const play = fresh("random input").load(spread(0.6).save);
      const [started, from] = [performance.now(), play.tally.ticks];
      flail(play, MINUTE / 12, 0);
      return {
        faults: witness.faults,
        msPerTick: (performance.now() - started) / Math.max(60, play.tally.ticks - from),
      };
    },
    adviceFault: () => witness.adviceFault,
  };
}

/** Game code shares these with the probe, so it must not be able to change them. */
function freezeBuiltIns(): void {
  const kinds = [
    Object,
    Array,
    Function,
    String,
    Number,
    Boolean,
    Symbol,
    BigInt,
    Map,
    Set,
    WeakMap,
    WeakSet,
    RegExp,
    Promise,
  ];
  const errors = [Error, TypeError, RangeError, SyntaxError, ReferenceError];
  const iterators = [[], new Map(), new Set(), ""].map((each) => Object.getPrototypeOf(each[Symbol.iterator]()));
  const shared = [Object.getPrototypeOf(Uint8Array), ...kinds, ...errors].flatMap((kind) => [kind, kind.prototype]);
  for (const each of [...shared, ...iterators, Object.getPrototypeOf(iterators[0]), JSON, Math, Reflect])
    Object.freeze(each);
}

const page = globalThis as unknown as { __GameBundle?: { app?: App }; __probe: unknown };
const blocked: string[] = [];
let loadError: unknown;
let probe: ReturnType<typeof createProbe>;

async function boot(claims: Claim[]) {
  try {
    // A clear page is laid out and takes input as usual, but is not painted until a screenshot needs it.
    document.documentElement.style.opacity = "0";
    const app = page.__GameBundle?.app;
    if (!app) throw loadError ?? new Error("The bundle did not start a game.");
    await app.ready;
    probe = createProbe(app, claims);
    return { error: null, drawn: app.adapter.canvas.width > 0 };
  } catch (error) {
    const { message = String(error), stack = "" } = (error ?? {}) as Partial<Error>;
    return { error: { message: String(message), stack: String(stack) }, drawn: false };
  }
}

addEventListener("error", (event) => {
  loadError ??= event.error;
});
addEventListener("securitypolicyviolation", (event) => blocked.push(event.blockedURI));
window.requestAnimationFrame = () => 0; // time passes only when the probe says so
Object.assign(window, { AudioContext: undefined }); // nobody is listening, and opening a device is slow
Object.assign(Error, { stackTraceLimit: 40 });
freezeBuiltIns();
page.__probe = async (name: string, ...args: unknown[]) => {
  const all = { boot, blocked: () => blocked, ...probe } as unknown as Record<string, (...args: unknown[]) => unknown>;
  return JSON.stringify((await all[name]?.(...args)) ?? null);
};
