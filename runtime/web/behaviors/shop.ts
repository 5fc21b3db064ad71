import type { Hooks, Rt } from "../api";
import type { StateKey } from "./parts/params";

/**
 * Panel buttons (declare a "button" control) for the scene's data.shop: [{id, label, icon?, cost, growth?, most?,
 * add: {stateKey: n}}]. Buying pays, applies `add` and counts in state[id]. The cost grows by `growth`, default 1.15.
 */
export interface Params {
  money: StateKey;
}

interface Ware {
  id: string;
  label: string;
  icon?: string;
  cost: number;
  growth?: number;
  most?: number;
  add?: Record<string, number>;
}

export function create(p: Params): Hooks {
  const wares = (rt: Rt): Ware[] => rt.level.shop ?? [];
  const owned = (rt: Rt, { id }: Ware): number => rt.state[id] ?? 0;
  const price = (rt: Rt, ware: Ware) => rt.price(ware, owned(rt, ware));
  return {
    panel: (rt) => ({
      buttons: wares(rt).map((ware) => {
        const [count, soldOut] = [owned(rt, ware), owned(rt, ware) >= (ware.most ?? Infinity)];
        const label = `${ware.label}\n${soldOut ? "✓" : `$${rt.compact(price(rt, ware))}`}${count ? `  ·  ×${count}` : ""}`;
        return { id: ware.id, label, icon: ware.icon, disabled: soldOut || rt.state[p.money] < price(rt, ware) };
      }),
    }),
    onButton(rt, id) {
      const ware = wares(rt).find((each) => each.id === id);
      if (!ware) return;
      rt.state[p.money] -= price(rt, ware);
      rt.state[id] = owned(rt, ware) + 1;
      for (const [key, amount] of Object.entries(ware.add ?? {})) rt.state[key] = (rt.state[key] ?? 0) + amount;
      rt.sound("powerup");
    },
  };
}
