/** The readouts above the playfield. */
import { read } from "../sim/refs";
import type { Sim } from "../sim/sim";
import { checkedText, compact } from "../view/frame";
import type { Pictures } from "../view/pictures";
import { el } from "./dom";
import type { Words } from "./words";

const MAX_ICONS = 5;

export interface Reading {
  label: string;
  text: string;
  icon: string | null;
  /** Lives are shown as a row of icons; money is not. */
  repeats?: boolean;
}

const formatted = (value: unknown) => (typeof value === "number" ? compact(value) : (value ?? ""));

export function readings(sim: Sim): Reading[] {
  return sim.def.hud.map(({ label, value, of, icon }) => {
    const text = [value, ...(of === null ? [] : [of])].map((ref) => formatted(read(sim, ref))).join(" / ");
    return {
      label,
      text: checkedText(sim, `The HUD's "${label}"`, text),
      icon,
      repeats: value === sim.def.rules.lose?.[0] || value.endsWith("lives"),
    };
  });
}

export function createHud(sim: Sim, pictures: Pictures, words: Words): { node: HTMLElement; update(): void } {
  const node = el("div", "readouts");
  const chip = ({ label, text, icon, repeats }: Reading) => {
    const count = repeats && /^\d+$/.test(text) && Number(text) <= MAX_ICONS ? Number(text) : 0;
    const icons = icon ? Array.from({ length: count || 1 }, () => pictures.icon(icon)) : [];
    const item = el("div", "readout", el("span", "", label), el("b", "", ...icons, !(icon && count) && text));
    return Object.assign(item, { role: "img", ariaLabel: `${label} ${text}` });
  };
  let shown = "";
  return {
    node,
    update() {
      const all = readings(sim);
      const { scenes, hud } = sim.def;
      if (scenes.length > 1 && !hud.some(({ label }) => label === words.level)) {
        all.unshift({ label: words.level, text: `${sim.world.levelIndex + 1} / ${scenes.length}`, icon: null });
      }
      if (shown === JSON.stringify(all)) return;
      shown = JSON.stringify(all);
      node.replaceChildren(...all.map(chip));
    },
  };
}
