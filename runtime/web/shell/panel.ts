/** The game's panel of text and buttons, and its text box. */
import type { Sim } from "../sim/sim";
import type { Pictures } from "../view/pictures";
import type { Devices } from "./devices";
import { button, el } from "./dom";
import type { Words } from "./words";

const SHORT_LABEL = 16;

function textBox(label: string, devices: Devices, words: Words): HTMLElement {
  const input = Object.assign(el("input", ""), { placeholder: label, ariaLabel: label, maxLength: 200 });
  const send = () => {
    if (input.value.trim()) devices.send({ text: input.value.trim() });
    input.value = "";
  };
  input.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && send());
  return el("div", "entry", input, button("", send, words.send));
}

export function createPanel(sim: Sim, pictures: Pictures, devices: Devices, words: Words) {
  const prose = el("div", "prose");
  prose.ariaLive = "polite";
  const choices = el("div", "choices");
  const typing = Object.values(sim.def.controls).find(({ kind }) => kind === "text");
  const node = el("aside", "panel", prose, choices, typing && textBox(typing.label, devices, words));
  let shownText = "";
  return {
    node,
    update() {
      const panel = sim.panel();
      node.hidden = !panel && !typing;
      const { title, text, buttons } = panel ?? { title: "", text: "", buttons: [] };
      if (shownText !== title + text) {
        // A log that grew shows its end; a new passage shows its start.
        const grew = shownText !== "" && (typing || (title + text).startsWith(shownText));
        shownText = title + text;
        const paragraphs = text.split("\n").flatMap((line) => (line.trim() ? el("p", "", line) : []));
        prose.replaceChildren(...(title ? [el("h2", "", title)] : []), ...paragraphs);
        prose.scrollTop = grew ? prose.scrollHeight : 0;
      }
      choices.classList.toggle(
        "short",
        buttons.length > 3 && buttons.every((b) => String(b.label).split("\n", 1).join().length <= SHORT_LABEL),
      );
      // Buttons are reused, because one that is replaced between press and release is never clicked.
      while (choices.childElementCount > buttons.length) choices.lastElementChild?.remove();
      for (const [index, { id, label, icon, disabled }] of buttons.entries()) {
        const choice = (choices.children[index] ?? choices.appendChild(el("button", ""))) as HTMLButtonElement;
        choice.disabled = Boolean(disabled);
        choice.dataset.button = id;
        choice.onclick = (event) => {
          if (event.detail) choice.blur();
          devices.send({ button: id });
        };
        if (choice.dataset.face === `${icon} ${label}`) continue;
        choice.dataset.face = `${icon} ${label}`;
        choice.replaceChildren(...(icon ? [pictures.icon(icon)] : []), el("span", "", String(label)));
      }
    },
  };
}
