const SIZE = 8;
const CELL = 70;
const POINTS = 10;
const CELLS = Array.from({ length: SIZE * SIZE }, (_, i) => ({ col: i % SIZE, row: Math.floor(i / SIZE) }));

const centre = ({ col, row }) => ({ x: 55 + col * CELL, y: 85 + row * CELL });
const cellAt = ({ x, y }) => ({ col: Math.round((x - 55) / CELL), row: Math.round((y - 85) / CELL) });
const pieceAt = (rt, { col, row }) => rt.state.board[row]?.[col];

function put(rt, piece, cell) {
  rt.state.board[cell.row][cell.col] = Object.assign(piece, centre(cell));
}

function exchange(board, a, b) {
  [board[a.row][a.col], board[b.row][b.col]] = [board[b.row][b.col], board[a.row][a.col]];
}

/** How many like pieces stand in line with a cell, along one direction and its opposite. */
function run(board, { col, row }, dx, dy) {
  const asset = board[row][col].asset;
  let length = 1;
  for (let n = 1; board[row + n * dy]?.[col + n * dx]?.asset === asset; n++) length++;
  for (let n = 1; board[row - n * dy]?.[col - n * dx]?.asset === asset; n++) length++;
  return length;
}

const longest = (board, cell) => Math.max(run(board, cell, 1, 0), run(board, cell, 0, 1));

function goodSwaps(rt) {
  const board = rt.state.board.map((row) => [...row]);
  const swaps = [];
  for (const a of CELLS) {
    for (const b of [
      { col: a.col + 1, row: a.row },
      { col: a.col, row: a.row + 1 },
    ]) {
      if (!pieceAt(rt, b)) continue;
      exchange(board, a, b);
      const length = Math.max(longest(board, a), longest(board, b));
      exchange(board, a, b);
      if (length >= 3) swaps.push({ a, b, length });
    }
  }
  return swaps;
}

const newPiece = (rt, cell) => rt.spawn("piece", { ...centre(cell), asset: `piece${rt.int(1, rt.level.kinds)}` });

export function start(rt) {
  do {
    for (const piece of rt.all("piece")) rt.remove(piece);
    rt.state.board = Array.from({ length: SIZE }, () => []);
    for (const cell of CELLS) {
      put(rt, newPiece(rt, cell), cell);
      while (longest(rt.state.board, cell) >= 3) pieceAt(rt, cell).asset = `piece${rt.int(1, rt.level.kinds)}`;
    }
  } while (!goodSwaps(rt).length);
}

function swap(rt, a, b) {
  const [first, second] = [pieceAt(rt, a), pieceAt(rt, b)];
  put(rt, first, b);
  put(rt, second, a);
}

function trySwap(rt, a, b) {
  if (rt.state.busy || !pieceAt(rt, a) || !pieceAt(rt, b)) return;
  swap(rt, a, b);
  const good = longest(rt.state.board, a) >= 3 || longest(rt.state.board, b) >= 3;
  if (good) rt.state.moves -= 1;
  Object.assign(rt.state, { busy: true, picked: null });
  rt.sound(good ? "click" : "wrong");
  rt.after(0.2, good ? "clear" : "undo", { a, b, chain: 1 });
}

export function onDrag(rt, from, to) {
  const [dx, dy, a] = [to.x - from.x, to.y - from.y, cellAt(from)];
  const across = Math.abs(dx) > Math.abs(dy);
  trySwap(rt, a, { col: a.col + (across ? Math.sign(dx) : 0), row: a.row + (across ? 0 : Math.sign(dy)) });
}

export function onTap(rt, at) {
  const [a, b] = [rt.state.picked, cellAt(at)];
  if (a && Math.abs(a.col - b.col) + Math.abs(a.row - b.row) === 1) trySwap(rt, a, b);
  else rt.state.picked = pieceAt(rt, b) ? b : null;
}

function clear(rt, chain) {
  const { board } = rt.state;
  const rows = CELLS.filter((cell) => run(board, cell, 1, 0) >= 4).map((cell) => cell.row);
  const cols = CELLS.filter((cell) => run(board, cell, 0, 1) >= 4).map((cell) => cell.col);
  const gone = CELLS.filter((cell) => longest(board, cell) >= 3 || rows.includes(cell.row) || cols.includes(cell.col));
  if (!gone.length) return settle(rt);
  const points = gone.length * POINTS * chain;
  rt.state.points += points;
  rt.state.score += points;
  const middle = centre(gone[gone.length >> 1]);
  rt.popup(middle.x, middle.y, chain > 1 ? `+${points} ×${chain}` : `+${points}`, "#ffe066");
  if (gone.length >= SIZE) rt.shake(0.3);
  for (const piece of gone.map((cell) => pieceAt(rt, cell))) {
    rt.burst(piece.x, piece.y, "pop");
    rt.remove(piece);
  }
  // New pieces wait above the board, so that they are seen to fall in.
  const columns = board[0].map((_, col) => board.map((row) => row[col]).filter((piece) => piece.alive));
  for (const [col, column] of columns.entries()) {
    for (let row = -2; column.length < SIZE; row--) column.unshift(newPiece(rt, { col, row }));
  }
  rt.after(0.12, "fall", { columns, chain });
}

function settle(rt) {
  rt.state.busy = false;
  if (rt.state.points >= rt.level.target) rt.win();
  else if (rt.state.moves <= 0) rt.lose("Out of moves.");
  else if (!goodSwaps(rt).length) start(rt);
}

export function onTimer(rt, name, { a, b, chain, columns }) {
  if (name === "clear") clear(rt, chain);
  else if (name === "fall") {
    for (const cell of CELLS) put(rt, columns[cell.col][cell.row], cell);
    rt.after(0.28, "clear", { chain: chain + 1 });
  } else {
    swap(rt, a, b);
    rt.state.busy = false;
  }
}

export function draw(rt, g) {
  const filled = Math.min(1, rt.state.points / rt.level.target) * 560;
  g.rect(300, 24, 568, 20, "#00000044", { radius: 10 });
  g.rect(20 + filled / 2, 24, filled, 12, "#ffd166", { radius: 6 });
  g.rect(300, 330, SIZE * CELL + 12, SIZE * CELL + 12, "#fff6e0", { radius: 18 });
  for (const cell of CELLS) {
    const { x, y } = centre(cell);
    const picked = rt.state.picked?.col === cell.col && rt.state.picked?.row === cell.row;
    g.rect(x, y, CELL - 4, CELL - 4, (cell.col + cell.row) % 2 ? "#f3e2bd" : "#f9ecd0", { radius: 12 });
    if (picked) g.rect(x, y, CELL - 4, CELL - 4, "#ffd166", { radius: 12, stroke: "#e08e0b" });
  }
}

export function moves(rt) {
  const swaps = rt.state.busy ? [] : goodSwaps(rt).sort((p, q) => q.length - p.length || q.a.row - p.a.row);
  return swaps.map(({ a, b }) => ({ drag: { ...centre(a), toX: centre(b).x, toY: centre(b).y } }));
}

export function autoplay(rt) {
  return moves(rt)[0] ?? null;
}
