/** The shell around a game: its screens, its clock and its page. */

import type { Adapter, OpenAdapter } from "../adapters/adapter";
import type { Input } from "../api";
import type { Art } from "../game";
import { clone } from "../sim/data";
import { backdropOf } from "../sim/level";
import type { Sim } from "../sim/sim";
import { type Effect, isOver, TICKS_PER_SECOND } from "../sim/world";
import { Feel } from "../view/feel";
import { Pictures } from "../view/pictures";
import { FONT, type TextBox } from "../view/vectors";
import { clearedCard, endCard, errorCard, pauseCard, titleCard } from "./cards";
import { Devices } from "./devices";
import { button, el } from "./dom";
import { createHud } from "./hud";
import { createPad } from "./pad";
import { createPanel } from "./panel";
import { type Recording, rerun } from "./rerun";
import { type Progress, Saved } from "./saved";
import STYLE from "./style.css";
import { type Words, wordsFor } from "./words";

const CARDS = { title: titleCard, paused: pauseCard, cleared: clearedCard, ended: endCard, broken: errorCard };
export type Screen = keyof typeof CARDS | "playing";

const TICK_MS = 1000 / TICKS_PER_SECOND;
const LONGEST_FRAME_MS = 100;
const BETWEEN_LEVELS_MS = 1900;
/** Keys that were being mashed as the game ended must not dismiss its end card. */
const LATCH_MS = 900;
const GROWING = ["idle", "clicker"];
const SAVE_MS = 2000;

export class App {
  screen: Screen = "title";
  error: unknown = null;
  adapter!: Adapter;
  readonly ready: Promise<void>;
  readonly words: Words;
  readonly saved: Saved;
  readonly pictures: Pictures;
  readonly devices: Devices;
  readonly feel = new Feel();
  readonly stage = el("div", "stage");
  private readonly cover = el("div", "cover");
  private readonly parts: { update(): void }[];
  private script: Iterator<Input | null> | null = null;
  private screenMs = 0;
  private owedMs = 0;
  private seconds = 0;
  private toldScore: number | null = null;

  constructor(
    readonly sim: Sim,
    art: Art,
    open: OpenAdapter,
  ) {
    const { def, game } = sim;
    this.words = wordsFor(def.language);
    this.saved = new Saved(game);
    this.pictures = new Pictures(game, art);
    this.devices = new Devices(sim, this.stage);
    const hud = createHud(sim, this.pictures, this.words);
    const panel = createPanel(sim, this.pictures, this.devices, this.words);
    this.parts = [hud, panel];

    const tool = (name: "pause" | "mute", act: () => void) =>
      Object.assign(button(`tool ${name}`, act), { ariaLabel: this.words[name], title: this.words[name] });
    const header = el(
      "header",
      "",
      hud.node,
      tool("mute", () => this.mute(!this.saved.now.muted)),
      tool("pause", () => this.pause()),
    );
    const main = el("main", "", el("div", "arena", this.stage), panel.node);
    document.head.append(el("style", "", STYLE));
    document.body.append(header, main, createPad(def, this.devices), this.cover);
    document.body.style.setProperty("--ratio", String(def.screen.width / def.screen.height));
    document.body.style.fontFamily = FONT;

    addEventListener("keydown", (event) => this.keyDown(event));
    addEventListener("keyup", (event) => this.devices.hold(event.code, []));
    addEventListener("blur", () => this.screen === "playing" && !this.script && this.show("paused"));
    addEventListener("pointerdown", () => window.focus()); // inside a frame, keys go elsewhere until then
    sim.onEffect = (effect) => this.effect(effect);
    this.ready = this.boot(open);
  }

  get score(): number | null {
    const { score } = this.sim.world.state;
    return typeof score === "number" ? Math.round(score) : null;
  }

  /** Starts a game on one of the proven seeds, from the first level or the saved one. */
  begin(fromSaved: boolean): void {
    this.tell({ type: "start" });
    const { seeds } = this.sim.def;
    const others = seeds.filter((seed) => seeds.length === 1 || seed !== this.sim.world.seed);
    const seed = others[Math.floor(Math.random() * others.length)] as number;
    const { level, carried } = fromSaved ? this.saved.now : { level: 0, carried: {} };
    this.script = null;
    delete this.stage.dataset.caption;
    this.sim.start(seed, Math.floor(Math.random() * 2 ** 31), level, clone(carried));
    this.feel.reset();
    this.show("playing");
  }

  /** Plays a recording in place of the player. Starting a game ends it. */
  watch(recording: Recording): void {
    this.sim.start(recording.seed, recording.luck);
    this.script = rerun(this.sim, recording);
    this.stage.dataset.caption = this.words.replay;
    this.show("playing");
  }

  show(screen: Screen): void {
    this.screen = screen;
    this.screenMs = this.owedMs = 0;
    this.devices.reset();
    this.cover.className = `cover ${screen}`;
    this.cover.replaceChildren(...(screen === "playing" ? [] : [CARDS[screen](this)]));
    const { key, type } = this.sim.accepts;
    const keysAreFree = !key && !type && !matchMedia("(pointer: coarse)").matches;
    if (screen === "playing" && keysAreFree) document.querySelector("input")?.focus();
  }

  /** Lets real time pass. The world moves in whole ticks, whatever the display's rate. */
  advance(ms: number): void {
    this.screenMs += ms;
    if (this.screen === "cleared" && this.screenMs >= BETWEEN_LEVELS_MS) this.step();
    if (this.screen !== "playing") return;
    // Half a tick of slack stops a 60 Hz display's jitter from giving frames of 0 and 2 ticks.
    for (this.owedMs += ms; this.owedMs >= TICK_MS / 2 && this.screen === "playing"; ) {
      this.owedMs -= TICK_MS;
      this.step();
    }
  }

  private step(): void {
    const next = this.script ? this.script.next() : { value: this.devices.take(), done: false };
    if (next.done) this.show("title");
    else if (next.value) this.tick(next.value);
  }

  /** What a recording achieves is not the player's to keep. */
  private keep(change: Partial<Progress>): void {
    if (!this.script) this.saved.set(change);
  }

  tick(input: Input): void {
    const { sim } = this;
    sim.step(input);
    if (this.screen === "cleared") {
      this.keep({ level: sim.world.levelIndex, carried: clone(sim.carried()) });
      this.feel.reset();
      this.show("playing");
    }
    const { status } = sim.world;
    if (status === "playing" || this.screen !== "playing") return;
    sim.onEffect?.({ kind: "sound", name: status === "lost" ? "lose" : "win" });
    if (isOver(sim.world)) {
      this.keep({
        best: Math.max(this.saved.now.best, this.score ?? 0),
        ...(status !== "lost" && { level: 0, carried: {} }),
      });
      this.tell({
        type: "end",
        status,
        score: this.score,
        completed: status !== "lost" || sim.game.profile.goalKind === "score",
      });
    }
    this.show(status === "cleared" ? "cleared" : "ended");
  }

  /** The HUD and the panel. */
  updatePage(): void {
    for (const part of this.parts) part.update();
  }

  render(dt = 0): TextBox[] {
    const { sim } = this;
    if (!this.feel.calm) this.seconds += dt;
    this.updatePage();
    document.body.style.setProperty("--sky", backdropOf(sim).sky[0] as string);
    return this.adapter.render(this.feel.frame(sim, dt), this.seconds);
  }

  private async boot(open: OpenAdapter): Promise<void> {
    [this.adapter] = await Promise.all([open(this.stage, this.sim.game, this.pictures), this.pictures.load()]);
    this.mute(this.saved.now.muted);
    this.sim.start(this.sim.def.seeds[0] as number, 0);
    this.feel.reset();
    this.show("title");
    this.render();
    this.tell({ type: "ready" });
    let last = performance.now();
    const frame = (now: number) => {
      requestAnimationFrame(frame);
      this.frame(Math.max(0, Math.min(LONGEST_FRAME_MS, now - last)));
      last = now;
    };
    requestAnimationFrame(frame);
  }

  private frame(ms: number): void {
    if (this.screen === "broken") return;
    try {
      this.advance(ms);
      this.render(ms / 1000);
    } catch (error) {
      reportError(error);
      this.error = error;
      this.show("broken");
    }
    const tune = this.sim.game.assets[this.sim.scene.music ?? ""];
    this.adapter.music(tune?.kind === "music" && this.screen === "playing" && !this.saved.now.muted ? tune : null);
    // In these games the state is the progress, so it is saved as it grows.
    if (
      this.screen === "playing" &&
      GROWING.includes(this.sim.game.profile.archetype) &&
      this.screenMs % SAVE_MS < ms
    ) {
      this.keep({ level: this.sim.world.levelIndex, carried: clone(this.sim.world.state) });
    }
    if (this.toldScore !== this.score) this.tell({ type: "score", score: this.score });
    this.toldScore = this.score;
  }

  private effect(effect: Effect): void {
    const asset = effect.kind === "burst" ? this.sim.game.assets[effect.color] : undefined;
    if (effect.kind === "burst" && asset?.kind === "effect") {
      this.effect({ ...effect, color: asset.color });
      this.effect({ kind: "sound", name: asset.sound });
      return;
    }
    this.feel.add(effect);
    if (this.screen === "playing" && !this.saved.now.muted) this.adapter.sound(effect);
  }

  private keyDown(event: KeyboardEvent): void {
    const { code, target } = event;
    const shortcut = event.metaKey || event.altKey || (event.ctrlKey && !code.startsWith("Control"));
    const playing = this.screen === "playing";
    if (shortcut || (playing && target instanceof HTMLInputElement && code !== "Escape")) return;
    const confirms = code === "Space" || code === "Enter";
    if (confirms && target instanceof HTMLButtonElement) return;
    const taken = playing && this.devices.keyDown(event);
    if (taken || confirms || code.startsWith("Arrow")) event.preventDefault();
    if (taken || event.repeat) return;
    if (code === "Escape" || code === "KeyP") this.pause();
    else if (code === "KeyM") this.mute(!this.saved.now.muted);
    else if (playing && code.startsWith("Digit")) {
      document.querySelectorAll<HTMLElement>(".choices button")[Number(code.slice(5)) - 1]?.click();
    } else if (!playing && (this.screen !== "ended" || this.screenMs > LATCH_MS)) {
      if (code === "KeyR") this.begin(false);
      else if (confirms) this.cover.querySelector<HTMLElement>(".primary")?.click();
    }
  }

  private pause(): void {
    if (this.screen === "playing") this.show("paused");
    else if (this.screen === "paused") this.show("playing");
  }

  private mute(muted: boolean): void {
    this.saved.set({ muted });
    document.body.classList.toggle("muted", muted);
  }

  /** For a page that embeds the game. */
  private tell(message: Record<string, unknown>): void {
    if (parent !== window) parent.postMessage({ source: "playproof", ...message }, "*");
  }
}
