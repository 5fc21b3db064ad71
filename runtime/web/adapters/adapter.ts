/** What an engine must do to show a game. It only ever reads the world, through frames and effects. */
import type { Game, Music } from "../game";
import type { Effect } from "../sim/world";
import type { Frame } from "../view/frame";
import type { Pictures } from "../view/pictures";
import type { TextBox } from "../view/vectors";

export interface Adapter {
  readonly canvas: HTMLCanvasElement;
  /** Fills the stage with the frame. Returns the text that is fixed to the screen, in screen units. */
  render(frame: Frame, seconds: number): TextBox[];
  sound(effect: Effect): void;
  /** Loops a tune, or stops it. */
  music(tune: Music | null): void;
}

export type OpenAdapter = (stage: HTMLElement, game: Game, pictures: Pictures) => Promise<Adapter>;
