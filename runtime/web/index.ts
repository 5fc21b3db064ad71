/** What a game's generated src/main.js calls. */
import type { OpenAdapter } from "./adapters/adapter";
import type { Art, Game } from "./game";
import { App } from "./shell/app";
import { type BehaviorModule, Sim } from "./sim/sim";

export function start(game: Game, behaviors: BehaviorModule[], art: Art, adapter: OpenAdapter): App {
  return new App(new Sim(game, behaviors), art, adapter);
}
