/** What a player keeps between visits. Where storage is denied, it lasts until the page closes. */
import type { Game } from "../game";
import { hash } from "../sim/data";

export interface Progress {
  best: number;
  muted: boolean;
  /** The latest level reached, with the state that was carried into it. */
  level: number;
  carried: Record<string, unknown>;
}

export class Saved {
  readonly now: Progress = { best: 0, muted: false, level: 0, carried: {} };
  private readonly key: string;

  constructor(game: Game) {
    this.key = `playproof.${hash([game.gameDefinition, game.config])}`;
    try {
      Object.assign(this.now, JSON.parse(localStorage.getItem(this.key) ?? "{}"));
    } catch {}
  }

  set(change: Partial<Progress>): void {
    Object.assign(this.now, change);
    try {
      localStorage.setItem(this.key, JSON.stringify(this.now));
    } catch {}
  }
}
