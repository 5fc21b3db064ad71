/** Touch controls, derived from the declared ones. */
import type { Control, Definition } from "../game";
import type { Devices } from "./devices";
import { button, el, preventFlings } from "./dom";

const WAYS = { left: "ArrowLeft KeyA", right: "ArrowRight KeyD", up: "ArrowUp KeyW", down: "ArrowDown KeyS" };
const LETTER_ROWS = ["1234567890", "qwertyuiop", "asdfghjkl⌫", "zxcvbnm␣⏎"];
const NAMED_KEYS: Record<string, string> = { "⌫": "Backspace", "␣": " ", "⏎": "Enter" };

/** A control is an arrow on the pad if its first key is one. WASD count when they come as a set, or are so named. */
function wayOf(id: string, { keys }: Control, others: [string, Control][]): string | undefined {
  const [first = ""] = keys;
  const wasd = others.filter(([, other]) => /^Key[WASD]$/.test(other.keys[0] ?? "")).length;
  const steers = (way: string) =>
    first.startsWith("Arrow") ||
    id.toLowerCase().includes(way) ||
    (wasd > 2 && others.some(([, other]) => other.keys[0] === "KeyW"));
  return Object.entries(WAYS).find(([way, codes]) => codes.split(" ").includes(first) && steers(way))?.[0];
}

function seatPad(controls: [string, Control][]): HTMLElement {
  const arrows = el("div", "arrows");
  const actions = el("div", "actions");
  for (const [id, control] of controls) {
    const way = wayOf(id, control, controls);
    const isArrow = way && !arrows.querySelector(`.${way}`);
    const key = isArrow ? el("div", `key ${way}`) : el("div", "key", control.label);
    Object.assign(key, { role: "button", ariaLabel: control.label });
    key.dataset.control = id;
    (isArrow ? arrows : actions).append(key);
  }
  return el("div", "seat", ...[arrows, actions].filter((group) => group.childElementCount));
}

function letters(devices: Devices): HTMLElement {
  const key = (face: string) => {
    const type = NAMED_KEYS[face] ?? face;
    const node = button("letter", () => devices.send({ type }), face);
    node.dataset.type = type;
    return node;
  };
  return el("div", "letters", ...LETTER_ROWS.map((row) => el("div", "", ...[...row].map(key))));
}

export function createPad(def: Definition, devices: Devices): HTMLElement {
  const controls = Object.entries(def.controls);
  const seats = [1, 2].map((seat) => controls.filter(([, c]) => c.kind === "key" && c.seat === seat));
  const pad = el("div", "pad", ...seats.filter((own) => own.length).map(seatPad));
  if (controls.some(([, { kind }]) => kind === "type")) pad.append(letters(devices));

  // A finger may slide from one key to the next, as on a real pad.
  const fingers = new Map<number, HTMLElement | null>();
  const point = (id: number, key: HTMLElement | null) => {
    fingers.get(id)?.classList.remove("down-now");
    key?.classList.add("down-now");
    fingers.set(id, key);
    devices.hold(`finger ${id}`, key?.dataset.control ? [key.dataset.control] : []);
  };
  preventFlings(pad);
  pad.onpointerdown = pad.onpointermove = (event) => {
    const under = document.elementFromPoint(event.clientX, event.clientY);
    if (event.buttons) point(event.pointerId, under?.closest<HTMLElement>("[data-control]") ?? null);
  };
  pad.onpointerup =
    pad.onpointercancel =
    pad.onpointerleave =
      (event) => {
        point(event.pointerId, null);
        fingers.delete(event.pointerId);
      };
  return pad;
}
