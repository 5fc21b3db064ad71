/** Testing a game's claims. Each result says what was found, or is null if the claim holds. */
import { type Condition, type Given, plainEmoji } from "../game";
import { clone, hash } from "../sim/data";
import { sustained } from "../sim/input";
import { holds, read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { TICKS_PER_SECOND } from "../sim/world";
import { flail } from "./bots";
import { inject } from "./inject";
import { autoplay, legal } from "./moves";
import { Play, type Recording } from "./play";
import { Witness } from "./witness";

type Presence = { kind: "presence"; entity: string | null; emoji: string | null; text: string | null };
type Scenario = { kind: "scenario"; given: Given; when: { seconds: number; tap: unknown }[]; then: Condition[] };
export type Claim = { kind: "value" | "invariant"; check: Condition } | Presence | Scenario;
type Breach = { found: string; illFormed?: boolean; recording?: Recording | null } | null;

const SECOND_LOOKS = 4;
const json = (value: unknown) => (JSON.stringify(value) ?? "undefined").slice(0, 200);

function missing({ types, looks, texts }: Witness, { entity, emoji, text }: Presence): string | null {
  const written = (part: string) =>
    [...texts].some((line) => plainEmoji(line).toLowerCase().includes(part.toLowerCase()));
  if (entity && !types.has(entity)) return `no "${entity}" entity ever appeared in play`;
  if (text && !written(text)) return `the text ${json(text)} was never shown`;
  if (!emoji) return null;
  const look = plainEmoji(emoji);
  const worn = [...looks].filter((seen) => seen.startsWith(`${entity} `)).map((seen) => seen.split(" ")[1]);
  if (worn.length) return worn.includes(look) ? null : `"${entity}" was drawn as ${worn.join(", ")}, not ${emoji}`;
  return looks.has(look) || written(look) ? null : `${emoji} was never drawn`;
}

function presence(sim: Sim, witness: Witness, claim: Presence): Breach {
  // Something rare gets a few more chances to turn up.
  for (let luck = 0; luck < SECOND_LOOKS && missing(witness, claim); luck++) {
    const play = new Play(sim, witness, "autoplay").start(
      sim.def.seeds[luck % sim.def.seeds.length] as number,
      50 + luck,
    );
    while (!play.over && play.tally.ticks < 120 * TICKS_PER_SECOND) {
      play.act(autoplay(play, 1));
      if (luck % 2 && play.tally.ticks % 60 === 0) flail(play, 1, play.tally.ticks + luck);
    }
  }
  const found = missing(witness, claim);
  return found ? { found } : null;
}

function scenario(sim: Sim, { given, when, then }: Scenario): Breach {
  // An injected state may be one that play never reaches, so what happens in it is kept from the other gates.
  const own = new Witness(sim, []);
  const play = new Play(sim, own, "a claim", false);
  let before: unknown[];
  try {
    inject(play, given);
    before = then.map(([ref]) => clone(read(sim, ref)));
    for (const { seconds, ...step } of when.length ? when : [{ seconds: 0.25, tap: null }]) {
      const target = typeof step.tap === "string" ? sim.rt.one(step.tap) : step.tap;
      if (target === undefined) return { found: `there was no "${step.tap}" to tap` };
      const input = legal(sim, { ...step, tap: target });
      for (let left = Math.ceil(seconds * TICKS_PER_SECOND), next = input; left > 0; left--, next = sustained(input)) {
        if (sim.world.status === "playing") play.act(next, 1);
      }
    }
  } catch (error) {
    return { found: own.describe(error, play).message, illFormed: true };
  }
  if (own.faults[0]) return { found: `the game threw: ${own.faults[0].message}` };
  for (const [index, condition] of then.entries()) {
    const [ref, test, operand] = condition;
    const [was, is] = [before[index] as number, read(sim, ref)];
    const changes: Record<string, () => boolean> = {
      rises: () => is > was,
      falls: () => is < was,
      same: () => is !== undefined && hash(is) === hash(was),
      changes: () => hash(is) !== hash(was),
      changesBy: () => Math.abs(is - was - read(sim, operand)) < 1e-6,
    };
    if (changes[test]?.() ?? holds(sim, condition)) continue;
    return { found: `expected ${json(condition)}, but ${ref} went from ${json(was)} to ${json(is)}` };
  }
  return null;
}

export function breach(sim: Sim, witness: Witness, claim: Claim): Breach {
  if (claim.kind === "presence") return presence(sim, witness, claim);
  if (claim.kind === "scenario") return scenario(sim, claim);
  const [ref] = claim.check;
  if (claim.kind === "invariant") {
    const seen = witness.breaches.get(claim.check);
    return seen ? { found: `${ref} became ${json(seen.value)} in play`, recording: seen.recording } : null;
  }
  const play = new Play(sim, witness, "a claim", false).start(sim.def.seeds[0] as number, 1);
  const first = json(read(sim, ref));
  if (!holds(sim, claim.check)) play.act({}, 1); // a value that update() works out is there one tick later
  if (holds(sim, claim.check)) return null;
  return { found: `expected ${json(claim.check)} at the start, but ${ref} was ${first}` };
}
