import type { Cell } from "../api";
import { SIDES } from "./grid";

type Test = (col: number, row: number) => boolean;
const MAX_CELLS = 200_000;

/** Breadth-first search on a grid. */
export function route(from: Cell, goal: Test, open: Test): Cell[] | null {
  const queue = [{ col: from.col, row: from.row, parent: -1 }];
  const seen = new Set([from.col * 4096 + from.row]);
  for (const [index, cell] of queue.entries()) {
    if (goal(cell.col, cell.row)) {
      const path: Cell[] = [];
      for (let at = cell; at.parent >= 0; at = queue[at.parent] as typeof cell) path.push({ col: at.col, row: at.row });
      return path.reverse();
    }
    if (index > MAX_CELLS) throw new Error("rt.route never ran out of cells: `open` must be false off the board.");
    for (const [dx, dy] of SIDES) {
      const col = cell.col + dx;
      const row = cell.row + dy;
      if (seen.has(col * 4096 + row)) continue;
      seen.add(col * 4096 + row);
      if (open(col, row)) queue.push({ col, row, parent: index });
    }
  }
  return null;
}
