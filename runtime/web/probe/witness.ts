/** What was seen, and what went wrong, across all play in one check. */
import type { Condition } from "../game";
import { plainEmoji } from "../game";
import { readings } from "../shell/hud";
import { holds, read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { DT } from "../sim/world";
import { checkedText, compose } from "../view/frame";
import { audit } from "./audit";
import type { Play, Recording } from "./play";

export interface Fault {
  message: string;
  stack: string;
  bot: string;
  level: number;
  seconds: number;
  recording: Recording | null;
}

const MAX_FAULTS = 4;
const MAX_TEXTS = 20_000;

export class Witness {
  readonly faults: Fault[] = [];
  /** The first error in autoplay, moves or hint. Players never meet those, so it does not count against stability. */
  adviceFault: Fault | null = null;
  readonly types = new Set<string>();
  /** Emoji or asset ids, alone and as "type look". */
  readonly looks = new Set<string>();
  readonly texts = new Set<string>();
  readonly breaches = new Map<Condition, { value: unknown; recording: Recording | null }>();
  anyLoss = false;

  constructor(
    private readonly sim: Sim,
    private readonly invariants: Condition[],
  ) {
    this.texts.add(sim.def.title);
  }

  describe(error: unknown, play: Play): Fault {
    const { message = String(error), stack = "" } = (error ?? {}) as Partial<Error>;
    const { levelIndex: level = 0, tick = 0 } = this.sim.world ?? {};
    const where = { bot: play.bot, level, seconds: tick * DT, recording: play.recording() };
    return { message: String(message).slice(0, 600), stack: String(stack), ...where };
  }

  fault(error: unknown, play: Play): void {
    if (this.faults.length >= MAX_FAULTS) return;
    const fault = this.describe(error, play);
    const kind = ({ message }: Fault) => message.replace(/[\d.-]+/g, "");
    if (!this.faults.some((known) => kind(known) === kind(fault))) this.faults.push(fault);
  }

  /** Cheap enough for every move. */
  glance(play: Play): void {
    const { sim } = this;
    for (const type in sim.world.entities) {
      const [first, last] = [sim.world.entities[type]?.[0], sim.world.entities[type]?.at(-1)];
      if (!first || !last) continue;
      this.types.add(type);
      if (last.asset && last.alpha > 0) this.looks.add(`${type} ${this.lookOf(last.asset)}`);
    }
    for (const rule of this.invariants) {
      if (this.breaches.has(rule) || holds(sim, rule)) continue;
      this.breaches.set(rule, { value: read(sim, rule[0]) ?? null, recording: play.recording() });
    }
  }

  /** Runs every read-only hook and reads the whole world. Throws if anything is unsound. */
  study(): void {
    const { sim } = this;
    audit(sim.world);
    const { world, screen } = compose(sim);
    const panel = sim.panel();
    const hud = readings(sim);
    const buttons = panel?.buttons ?? [];
    const texts = [
      ...[panel?.title, panel?.text, ...buttons.map((b) => b.label)].map((text) =>
        checkedText(sim, "The panel", text ?? ""),
      ),
      ...hud.map(({ label, text }) => `${label} ${text}`),
      checkedText(sim, "The closing message", sim.world.message),
      sim.scene.name,
    ];
    for (const shape of [...world, ...screen]) {
      if (shape.kind === "sprite") this.looks.add(this.lookOf(shape.asset));
      else if (shape.kind === "text") texts.push(shape.text);
    }
    for (const { icon } of [...buttons, ...hud]) if (icon) this.looks.add(this.lookOf(icon));
    for (const list of Object.values(sim.world.entities)) {
      for (const e of list) if (e.asset && e.alpha > 0) this.looks.add(`${e.type} ${this.lookOf(e.asset)}`);
    }
    if (this.texts.size < MAX_TEXTS) for (const text of texts) this.texts.add(text);
  }

  private lookOf(name: string): string {
    const asset = this.sim.game.assets[name];
    return plainEmoji((asset && "emoji" in asset && asset.emoji) || String(name));
  }
}
