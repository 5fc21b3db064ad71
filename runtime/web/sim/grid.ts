/** The geometry of a board. It holds no state, so one is made for each shape and shared. */
import type { Cell, Grid, Point, Square } from "../api";
import { guarded } from "./mistakes";

export const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const;
const CORNERS = [
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
] as const;
const MAX_CELLS = 40_000;
const MAX_GRIDS = 64;
const made = new Map<string, Grid>();

function create(cols: number, rows: number, size: number, x: number, y: number): Grid {
  if (!(cols * rows <= MAX_CELLS)) throw new Error(`A grid may have at most ${MAX_CELLS} cells.`);
  const [left, top] = [x - (cols * size) / 2, y - (rows * size) / 2];
  const cells = Array.from({ length: cols * rows }, (_, index): Square => {
    const [col, row] = [index % cols, Math.floor(index / cols)];
    return Object.freeze({ index, col, row, x: left + (col + 0.5) * size, y: top + (row + 0.5) * size });
  });
  const cell = (col: number, row: number) => (col >= 0 && col < cols && cells[row * cols + col]) || null;
  const around = ({ col, row }: Cell, corners = false) =>
    (corners ? [...SIDES, ...CORNERS] : SIDES).flatMap(([dx, dy]) => cell(col + dx, row + dy) ?? []);
  const grid: Grid = {
    x,
    y,
    cols,
    rows,
    size,
    get cells() {
      return cells.slice();
    },
    cell,
    at: (point: Point) => cell(Math.floor((point.x - left) / size), Math.floor((point.y - top) / size)),
    around,
    flood(from, joins, corners) {
      const found = new Set([cell(from.col, from.row) as Square]);
      for (const each of found)
        for (const next of around(each, corners)) if (!found.has(next) && joins(next, each)) found.add(next);
      return [...found];
    },
  };
  return Object.freeze(guarded(grid, "grid"));
}

export function gridOf(...shape: Parameters<typeof create>): Grid {
  const key = shape.join();
  if (!made.has(key)) {
    if (made.size >= MAX_GRIDS) made.clear();
    made.set(key, create(...shape));
  }
  return made.get(key) as Grid;
}
