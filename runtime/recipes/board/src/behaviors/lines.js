// Sides are 1 and 2, and an empty cell is 0.
const DIRECTIONS = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: 1, y: 1 },
  { x: -1, y: 1 },
];
const WORTH = [0, 1, 8, 50, 400, 4000];
const WIN = 1e6;
const SHORTLIST = 7;

/** For each cell, every run of `need` cells through it. */
export function linesThrough({ cols, rows, need }) {
  const lines = Array.from({ length: cols * rows }, () => []);
  for (const start of lines.keys()) {
    for (const { x, y } of DIRECTIONS) {
      const [col, row] = [(start % cols) + x * (need - 1), Math.floor(start / cols) + y * (need - 1)];
      if (col < 0 || col >= cols || row >= rows) continue;
      const line = [start];
      while (line.length < need) line.push(start + line.length * (y * cols + x));
      for (const index of line) lines[index].push(line);
    }
  }
  return lines;
}

export function openCells({ cols, gravity }, cells) {
  const open = [];
  for (let i = 0; i < cells.length; i++) if (!cells[i] && (!gravity || cells[i + cols] !== 0)) open.push(i);
  return open;
}

/** What a piece adds to its own lines, and takes from the other side's. */
function gain(lines, cells, side) {
  let total = 0;
  for (const line of lines) {
    let [own, other] = [0, 0];
    for (const index of line) {
      if (cells[index] === side) own++;
      else if (cells[index]) other++;
    }
    if (own === line.length - 1) return WIN;
    if (!other) total += WORTH[own + 1] - WORTH[own];
    if (!own) total += WORTH[other];
  }
  return total;
}

/** Searches only the most promising moves, so that a large board is as quick as a small one. */
export function bestCell(rt, depth, careless = false) {
  const shape = { ...rt.config };
  const lines = linesThrough(shape);
  const rules = {
    moves({ cells, side, value }) {
      if (value === -WIN) return [];
      const all = openCells(shape, cells).map((index) => ({ index, gain: gain(lines[index], cells, side) }));
      return all.sort((a, b) => b.gain - a.gain).slice(0, all[0]?.gain === WIN ? 1 : SHORTLIST);
    },
    after({ cells, side, value }, move) {
      const next = [...cells];
      next[move.index] = side;
      return { cells: next, side: 3 - side, value: move.gain === WIN ? -WIN : -value - move.gain };
    },
    value: ({ value }) => value,
  };
  const now = { cells: [...rt.state.cells], side: rt.state.side, value: 0 };
  return (careless ? rt.pick(rules.moves(now)) : rt.minimax(now, depth, rules)).index;
}
