// Each is drawn in the square that it turns in.
const PICTURES = [
  "##./.##/...",
  "##/##",
  ".##/##./...",
  "..../####/..../....",
  ".#./###/...",
  "..#/###/...",
  "#../###/...",
];

export function newPiece(kind) {
  const lines = PICTURES[kind - 1].split("/");
  const cells = lines.flatMap((line, y) => [...line].flatMap((mark, x) => (mark === "#" ? { x, y } : [])));
  return { kind, cells, span: lines.length, col: 5 - Math.ceil(lines.length / 2), row: 0 };
}

export const moved = (piece, dx, dy) => ({ ...piece, col: piece.col + dx, row: piece.row + dy });
export const turned = (piece) => ({
  ...piece,
  cells: piece.cells.map(({ x, y }) => ({ x: piece.span - 1 - y, y: x })),
});
export const fits = (rows, { cells, col, row }) => cells.every(({ x, y }) => rows[row + y]?.[col + x] === 0);

export function landed(rows, piece) {
  const low = { ...piece };
  while (fits(rows, low)) low.row += 1;
  return moved(low, 0, -1);
}

/** How bad a resting place is, for autoplay: high up, over a gap, or touching little. */
export function cost(rows, { cells, col, row }) {
  let sum = 0;
  for (const { x, y } of cells) {
    const [line, below] = [rows[row + y], rows[row + y + 1]];
    if (below?.[col + x] === 0 && !cells.some((other) => other.x === x && other.y > y)) sum += 8;
    sum -= row + y + (line[col + x - 1] !== 0) + (line[col + x + 1] !== 0);
  }
  return sum;
}
