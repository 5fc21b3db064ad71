const SIZE = 8;
const POINTS = 10;

const board = (rt) => rt.grid(SIZE, SIZE, 70, { x: 300, y: 335 });
const randomAsset = (rt) => `piece${rt.int(1, rt.level.kinds)}`;
const looks = (rt) => rt.state.pieces.map((piece) => piece.asset);

function put(rt, piece, { index, x, y }) {
  rt.state.pieces[index] = Object.assign(piece, { x, y });
}

/** How many like pieces stand in line with a cell, along one direction and its opposite. */
function run(assets, { col, row, index }, dx, dy) {
  const same = (n) =>
    col + n * dx >= 0 && col + n * dx < SIZE && assets[(row + n * dy) * SIZE + col + n * dx] === assets[index];
  let length = 1;
  for (let n = 1; same(n); n++) length++;
  for (let n = -1; same(n); n--) length++;
  return length;
}

const longest = (assets, cell) => Math.max(run(assets, cell, 1, 0), run(assets, cell, 0, 1));

function lineAfterSwap(assets, a, b) {
  const first = assets[a.index];
  assets[a.index] = assets[b.index];
  assets[b.index] = first;
  const length = Math.max(longest(assets, a), longest(assets, b));
  assets[b.index] = assets[a.index];
  assets[a.index] = first;
  return length;
}

function goodSwaps(rt) {
  const [grid, assets] = [board(rt), looks(rt)];
  const pairs = grid.cells.flatMap((a) => grid.around(a).flatMap((b) => (b.index > a.index ? { a, b } : [])));
  return pairs.map(({ a, b }) => ({ a, b, length: lineAfterSwap(assets, a, b) })).filter(({ length }) => length >= 3);
}

export function start(rt) {
  do {
    for (const piece of rt.all("piece")) rt.remove(piece);
    const assets = [];
    for (const cell of board(rt).cells) {
      do assets[cell.index] = randomAsset(rt);
      while (longest(assets, cell) >= 3);
      put(rt, rt.spawn("piece", { asset: assets[cell.index] }), cell);
    }
  } while (!goodSwaps(rt).length);
}

function swap(rt, a, b) {
  const [first, second] = [rt.state.pieces[a.index], rt.state.pieces[b.index]];
  put(rt, first, b);
  put(rt, second, a);
}

function trySwap(rt, a, b) {
  if (rt.state.busy || !a || !b) return;
  const good = lineAfterSwap(looks(rt), a, b) >= 3;
  swap(rt, a, b);
  if (good) rt.state.moves -= 1;
  Object.assign(rt.state, { busy: true, picked: null });
  rt.sound(good ? "click" : "wrong");
  rt.after(0.2, good ? "clear" : "undo", { a, b, chain: 1 });
}

export function onDrag(rt, from, to) {
  const a = board(rt).at(from);
  const neighbours = a ? board(rt).around(a) : [];
  const b = neighbours.find((next) => rt.way(a, next) === rt.way(from, to));
  trySwap(rt, a, b);
}

export function onTap(rt, at) {
  const [a, b] = [rt.state.picked, board(rt).at(at)];
  if (a && b && Math.abs(a.col - b.col) + Math.abs(a.row - b.row) === 1) trySwap(rt, a, b);
  else rt.state.picked = b;
}

function clear(rt, chain) {
  const [{ cells }, assets, { pieces }] = [board(rt), looks(rt), rt.state];
  const rows = cells.filter((cell) => run(assets, cell, 1, 0) >= 4).map((cell) => cell.row);
  const cols = cells.filter((cell) => run(assets, cell, 0, 1) >= 4).map((cell) => cell.col);
  const gone = cells.filter((cell) => longest(assets, cell) >= 3 || rows.includes(cell.row) || cols.includes(cell.col));
  if (!gone.length) return settle(rt);
  const points = gone.length * POINTS * chain;
  rt.state.points += points;
  rt.state.score += points;
  const middle = gone[gone.length >> 1];
  rt.popup(middle.x, middle.y, chain > 1 ? `+${points} ×${chain}` : `+${points}`, "#ffe066");
  if (gone.length >= SIZE) rt.shake(0.3);
  for (const { index, x, y } of gone) {
    rt.burst(x, y, "pop");
    rt.remove(pieces[index]);
  }
  // New pieces wait above the board, so that they are seen to fall in.
  const columns = cells.slice(0, SIZE).map(({ col, x }) => {
    const column = pieces.filter((piece, index) => index % SIZE === col && piece.alive);
    for (let y = -50; column.length < SIZE; y -= 70)
      column.unshift(rt.spawn("piece", { x, y, asset: randomAsset(rt) }));
    return column;
  });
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
    for (const cell of board(rt).cells) put(rt, columns[cell.col][cell.row], cell);
    rt.after(0.28, "clear", { chain: chain + 1 });
  } else {
    swap(rt, a, b);
    rt.state.busy = false;
  }
}

export function draw(rt, g) {
  const { picked, points } = rt.state;
  g.bar(300, 24, 572, 20, points / rt.level.target, rt.colors.accents[1]);
  g.board(board(rt));
  if (picked) g.rect(picked.x, picked.y, 66, 66, rt.colors.accents[1], { radius: 12 });
}

export function moves(rt) {
  const swaps = rt.state.busy ? [] : goodSwaps(rt).sort((p, q) => q.length - p.length || q.a.row - p.a.row);
  return swaps.map(({ a, b }) => ({ drag: { x: a.x, y: a.y, toX: b.x, toY: b.y } }));
}

export const autoplay = (rt) => moves(rt)[0] ?? null;
