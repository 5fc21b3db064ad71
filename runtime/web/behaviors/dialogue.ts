import type { Hooks, Rt } from "../api";
import { unknown } from "../sim/mistakes";
import type { StateKey } from "./parts/params";

/**
 * A branching story in the panel; declare a "button" control. The scene's data.story maps ids to passages:
 * {title?, text, ending?, choices?: [{label, to, icon?, needs?: {stateKey: least}, unless?: stateKey, add?: {stateKey: n}}]}.
 * A choice is greyed until its `needs` are met, and hidden once its `unless` is above 0. `ending` is from rules.endings.
 */
export interface Params {
  at: StateKey; // holds the current passage's id
  count?: StateKey; // goes up with each choice
}

interface Passage {
  title?: string;
  text: string;
  ending?: string;
  choices?: {
    label: string;
    to: string;
    icon?: string;
    needs?: Record<string, number>;
    unless?: string;
    add?: Record<string, number>;
  }[];
}

export function create(p: Params): Hooks {
  const passage = (rt: Rt): Passage => {
    const story = rt.level.story ?? {};
    if (!Object.hasOwn(story, rt.state[p.at])) throw unknown("passage", rt.state[p.at], Object.keys(story));
    return story[rt.state[p.at]];
  };
  return {
    panel(rt) {
      const { title, text, choices = [] } = passage(rt);
      const buttons = choices.flatMap(({ label, icon, needs = {}, unless }, index) => {
        const disabled = Object.entries(needs).some(([key, least]) => !(rt.state[key] >= least));
        return unless && rt.state[unless] > 0 ? [] : [{ id: String(index), label, icon, disabled }];
      });
      return { title, text, buttons };
    },
    onButton(rt, id) {
      const choice = passage(rt).choices?.[Number(id)];
      if (!choice) return;
      for (const [key, amount] of Object.entries(choice.add ?? {})) rt.state[key] = (rt.state[key] ?? 0) + amount;
      if (p.count) rt.state[p.count] += 1;
      rt.state[p.at] = choice.to;
      rt.sound(choice.add ? "coin" : "click");
      const { ending, text } = passage(rt);
      if (ending) rt.end(ending, text);
    },
  };
}
