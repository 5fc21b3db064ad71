/** What a bot may do next: the game's own advice, and everything that its controls allow. */
import type { Input, Point } from "../api";
import type { ControlKind } from "../game";
import { hash } from "../sim/data";
import { listed } from "../sim/input";
import { finite, show, unknown } from "../sim/mistakes";
import { choose, type Dice, roll } from "../sim/random";
import type { Sim } from "../sim/sim";
import { BEAT, type Play } from "./play";

export const FIELDS: Record<keyof Input, ControlKind> = {
  hold: "key",
  press: "key",
  tap: "tap",
  drag: "drag",
  pointer: "pointer",
  button: "button",
  text: "text",
  type: "type",
};
const TYPED = [..."abcdefghijklmnopqrstuvwxyz0123456789 ", "Enter", "Backspace"];
const STRAY_LINES = ["look", "help", "0", "42", "xyzzy plugh", "你好"];
const MAX_TARGETS = 120;

export const isRealtime = (sim: Sim): boolean => sim.game.profile.tickModel === "realtime";

/** A plain copy of an input, which throws unless a person could give it. */
export function legal(sim: Sim, raw: unknown): Input {
  if (!raw) return {};
  if (typeof raw !== "object" || Array.isArray(raw)) {
    throw new Error(`An input is one object, such as { hold: "left" } or { tap: { x, y } }, but got ${show(raw)}.`);
  }
  const input: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(raw)) {
    const kind = FIELDS[field as keyof Input];
    if (!kind) throw unknown("input field", field, Object.keys(FIELDS));
    if (value === undefined || value === null || value === false) continue;
    if (kind === "key") {
      const ids = listed(value).filter(Boolean);
      for (const id of ids) if (!sim.keyControls.includes(id)) throw unknown('"key" control', id, sim.keyControls);
      if (ids.length) input[field] = ids;
      continue;
    }
    const pointing = kind === "pointer" && (sim.accepts.tap || sim.accepts.drag);
    if (!sim.accepts[kind] && !pointing)
      throw new Error(`An input has "${field}", but no control has the kind "${kind}".`);
    if (kind === "tap" || kind === "drag" || kind === "pointer") {
      const { x, y, toX, toY, down } = value;
      finite(`An input's ${field}`, x, y, ...(kind === "drag" ? [toX, toY] : []));
      input[field] = kind === "drag" ? { x, y, toX, toY } : kind === "tap" ? { x, y } : { x, y, down: Boolean(down) };
    } else if (kind === "type") {
      input.type = String(value).length === 1 ? String(value).toLowerCase() : value;
      if (!TYPED.includes(input.type as string)) throw unknown("key to type", value, TYPED);
    } else input[field] = kind === "button" && typeof value === "number" ? value : String(value);
  }
  return input;
}

function advice<T>(play: Play, hook: string, ask: () => T): T | undefined {
  play.work += 4;
  try {
    return play.sim.look(hook, ask);
  } catch (error) {
    play.witness.adviceFault ??= play.witness.describe(error, play);
  }
}

export function autoplay(play: Play, seat: number): Input {
  const { sim } = play;
  return advice(play, "autoplay", () => legal(sim, sim.hooks.autoplay.at(-1)?.(sim.rt, seat))) ?? {};
}

export function hint(play: Play): number {
  return advice(play, "hint", () => Number(play.sim.hooks.hint.at(-1)?.(play.sim.rt))) || 0;
}

function anywhere(sim: Sim, dice: Dice): Point {
  const { x, y } = sim.world.camera;
  return {
    x: Math.round(x + (roll(dice) - 0.5) * sim.rt.width),
    y: Math.round(y + (roll(dice) - 0.5) * sim.rt.height),
  };
}

/** Inputs that nobody planned for: any point, any letter, any line. */
export function strayMoves(sim: Sim, dice: Dice): Input[] {
  const { tap, drag, pointer, text, type } = sim.accepts;
  const [from, to] = [anywhere(sim, dice), anywhere(sim, dice)];
  const moves = [
    tap && { tap: from },
    drag && { drag: { ...from, toX: to.x, toY: to.y } },
    pointer && { pointer: { ...from, down: roll(dice) < 0.7 } },
    text && { text: choose(dice, STRAY_LINES) },
    type && { type: choose(dice, TYPED) },
  ];
  return moves.filter((move) => move !== undefined);
}

export function options(play: Play, dice: Dice): Input[] {
  const { sim } = play;
  const keys = sim.keyControls;
  const moves: Input[] = keys.map((id) => (isRealtime(sim) ? { hold: [id], press: [id] } : { press: [id] }));
  if (isRealtime(sim)) {
    moves.push({});
    for (const [index, first] of keys.entries())
      for (const second of keys.slice(index + 1, 6)) moves.push({ hold: [first, second] });
  }
  if (sim.accepts.button) {
    play.guard(() => moves.push(...(sim.panel()?.buttons ?? []).flatMap((b) => (b.disabled ? [] : { button: b.id }))));
  }
  if (sim.hooks.moves.length) {
    const own = advice(play, "moves", () =>
      sim.hooks.moves.flatMap((hook) => hook(sim.rt) ?? []).map((move) => legal(sim, move)),
    );
    play.work += (own?.length ?? 0) / 2;
    if (own)
      return [
        ...moves,
        ...own.filter((move) => !moves.some((m) => m.button !== undefined && m.button === move.button)),
      ];
  }
  if (sim.accepts.tap) {
    const things = Object.values(sim.world.entities).flat();
    moves.push(...things.slice(-MAX_TARGETS).map(({ x, y }) => ({ tap: { x, y } })));
  }
  for (let i = 0; i < (keys.length ? 2 : 8); i++) moves.push(...strayMoves(sim, dice));
  return moves;
}

/** What a player could tell apart, leaving out the clock and the dice. */
export function position({ world }: Sim): string {
  return hash([world.status, world.ending, world.state, world.entities, world.level, world.timers.length]);
}

/** Makes a move, then waits for whatever it set off to come to rest. */
export function takeTurn(play: Play, input: Input): string {
  play.act(input);
  let before = position(play.sim);
  for (let round = 0; round < 12 && !play.over && play.sim.world.status === "playing"; round++) {
    play.act({}, round ? 3 * BEAT : BEAT);
    const after = position(play.sim);
    play.work += 10;
    if (after === before && !play.sim.world.timers.length) break;
    before = after;
  }
  return before;
}

export function randomMove(play: Play, dice: Dice, stray = 0): void {
  const strays = roll(dice) < stray ? strayMoves(play.sim, dice) : [];
  const move = choose(dice, strays.length ? strays : options(play, dice)) ?? {};
  play.act(move, BEAT * choose(dice, [1, 2, 3, 5]));
}
