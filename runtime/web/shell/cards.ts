/** The cards that cover the game: title, pause, between levels, and the end. */
import type { App } from "./app";
import { button, el } from "./dom";
import { keyName } from "./words";

function controls({ sim, words }: App): HTMLElement {
  const rows = Object.values(sim.def.controls).map(({ kind, keys, label }) => {
    const caps = kind === "key" ? keys.slice(0, 2).map(keyName) : [words.kinds[kind]];
    return el("li", kind === "key" ? "by-key" : "", ...caps.map((cap) => el("kbd", "", cap)), label);
  });
  return el("ul", "controls", ...rows);
}

function startButtons(app: App, label: string): HTMLElement {
  const { level, carried } = app.saved.now;
  const more =
    (level > 0 || Object.keys(carried).length > 0) &&
    button("", () => app.begin(true), level ? app.words.fromLevel(level + 1) : app.words.resume);
  return el(
    "div",
    "buttons",
    button("primary", () => app.begin(false), label),
    more,
  );
}

function hero({ sim, pictures }: App): HTMLElement | undefined {
  const { player, entities } = sim.def;
  const first = Object.entries(sim.game.assets).find(([, asset]) => "emoji" in asset)?.[0];
  const asset = entities[player ?? ""]?.render.asset ?? first;
  return asset ? el("div", "hero", pictures.icon(asset, 168)) : undefined;
}

export function titleCard(app: App): HTMLElement {
  const { title, howToPlay, rules } = app.sim.def;
  const text = [el("h1", "", title), el("p", "goal", rules.goal), howToPlay && el("p", "", howToPlay)];
  return el("div", "card", hero(app), ...text, controls(app), startButtons(app, app.words.play));
}

export function pauseCard(app: App): HTMLElement {
  const { words, sim } = app;
  const resume = button("primary", () => app.show("playing"), words.resume);
  const buttons = el(
    "div",
    "buttons",
    resume,
    button("", () => app.begin(false), words.restart),
  );
  return el("div", "card", el("h1", "", words.paused), el("p", "goal", sim.def.rules.goal), controls(app), buttons);
}

export function clearedCard({ sim, words }: App): HTMLElement {
  const { levelIndex, message } = sim.world;
  const next = `${words.level} ${levelIndex + 2}  ${sim.def.scenes[levelIndex + 1]?.name ?? ""}`;
  return el("div", "card", el("h1", "", words.cleared), message && el("p", "", message), el("p", "goal", next));
}

export function endCard(app: App): HTMLElement {
  const { sim, words, saved } = app;
  const { status, ending, winner, message } = sim.world;
  const victory = sim.game.profile.players > 1 ? words.seatWon(winner) : words.won;
  const heading = status === "won" ? victory : (sim.def.rules.endings[ending ?? ""] ?? words.lost);
  const scores =
    app.score !== null && el("p", "goal", `${words.score} ${app.score}  ·  ${words.best} ${saved.now.best}`);
  const text = [el("h1", "", heading), message && el("p", "", message), scores];
  return el("div", "card", status !== "lost" && hero(app), ...text, startButtons(app, words.again));
}

export function errorCard(app: App): HTMLElement {
  const again = startButtons(app, app.words.restart);
  return el("div", "card", el("h1", "", app.words.broken), el("p", "", String(app.error)), again);
}
