import type { Rt } from "../api";

/** Negamax with alpha-beta pruning. Among equal moves, the first is kept. */
export const minimax: Rt["minimax"] = (start, depth, { moves, after, value }) => {
  const search = (position: typeof start, left: number, floor: number, ceiling: number) => {
    const choices = left > 0 ? moves(position) : [];
    // Scaling by the depth left prefers a quick win and a slow loss.
    if (!choices.length) return { worth: value(position) * (1 + left / 1000), move: undefined };
    let best = { worth: -Infinity, move: choices[0] };
    for (const move of choices) {
      const worth = -search(after(position, move), left - 1, -ceiling, -Math.max(floor, best.worth)).worth;
      if (worth > best.worth) best = { worth, move };
      if (worth >= ceiling) break;
    }
    return best;
  };
  return search(start, depth, -Infinity, Infinity).move;
};
