const WAYS = ["left", "up", "right", "down"];
const [SLIDE_TIME, POP_TIME] = [0.1, 0.14];
const WARM_TO_COOL = [1, 5, 0, 4, 3, 2];

const board = (rt) => rt.grid(rt.config.size, rt.config.size, 552 / rt.config.size, { x: 300, y: 368 });

/** The board after a slide, with the trip that each tile makes and the places where two merged. */
function slid(tiles, size, way) {
  const [after, trips, merged] = [Array(size * size).fill(0), [], []];
  const step = { left: 1, right: -1, up: size, down: -size }[way];
  for (let line = 0; line < size; line++) {
    const wall = line * (Math.abs(step) === 1 ? size : 1) - Math.min(0, step) * (size - 1);
    for (let n = 0, to = wall; n < size; n++) {
      const from = wall + n * step;
      if (!tiles[from]) continue;
      if (after[to] && (after[to] !== tiles[from] || merged.includes(to))) to += step;
      if (after[to]) merged.push(to);
      after[to] += tiles[from];
      trips.push({ value: tiles[from], from, to });
    }
  }
  return { way, after, trips, merged };
}

const slides = (tiles, size) =>
  WAYS.map((way) => slid(tiles, size, way)).filter(({ trips }) => trips.some(({ from, to }) => from !== to));

function addTile(rt) {
  const { index } = rt.pick(board(rt).cells.filter((cell) => !rt.state.tiles[cell.index]));
  rt.state.tiles[index] = rt.random() < rt.config.fours ? 4 : 2;
  return index;
}

export function start(rt) {
  rt.state.tiles = board(rt).cells.map(() => 0);
  addTile(rt);
  addTile(rt);
}

function slide(rt, way) {
  const [{ state }, { cells, cols }] = [rt, board(rt)];
  const move = slides(state.tiles, cols).find((each) => each.way === way);
  if (!move) return rt.shake(0.1);
  state.before = { tiles: state.tiles, score: state.score, top: state.top };
  Object.assign(state, { tiles: move.after, trips: move.trips, merged: move.merged, movedAt: rt.time });
  const values = move.merged.map((index) => state.tiles[index]);
  rt.tone(180 + 70 * Math.log2(Math.max(1, ...values)), values.length ? 0.1 : 0.03);
  for (const index of move.merged) {
    const [value, { x, y }] = [state.tiles[index], cells[index]];
    state.score += value;
    if (value >= 16) rt.popup(x, y - 40, `+${value}`);
    if (value >= 32 && value > state.top) rt.burst(x, y, "record");
    state.top = Math.max(state.top, value);
  }
  state.newest = addTile(rt);
  // The pause lets the last move be seen.
  if (state.top >= rt.config.target || !slides(state.tiles, cols).length) rt.after(0.6, "judge");
}

export function onTimer(rt) {
  const { top, tiles, undos } = rt.state;
  if (top >= rt.config.target) rt.win();
  else if (undos <= 0 && !slides(tiles, rt.config.size).length) rt.lose("No moves left.");
}

export function onPress(rt, control) {
  const { state } = rt;
  if (control === "undo") {
    if (!state.before || state.undos <= 0) return rt.sound("wrong");
    Object.assign(state, state.before, { before: null, movedAt: -1, undos: state.undos - 1 });
    rt.sound("jump");
  } else if (slides(state.tiles, rt.config.size).length) slide(rt, control);
  else if (rt.time > state.movedAt + 1.2) rt.lose("No moves left.");
}

export const onDrag = (rt, from, to) => onPress(rt, rt.way(from, to));

function drawTile(rt, g, value, x, y, size) {
  const rank = Math.log2(value);
  const color = rt.colors.accents[WARM_TO_COOL[(rank - 1) % 6]];
  const radius = size / 8;
  g.rect(x, y + 4, size, size, "#00000030", { radius });
  // The colours come round again after 64, and so the larger tiles are dark with a bright rim.
  if (rank > 6) g.rect(x, y, size * 0.94, size * 0.94, "#252a48", { radius, stroke: color, lineWidth: size * 0.07 });
  else g.rect(x, y, size, size, color, { radius });
  const picture = rt.level.pictures?.[rank - 1];
  if (picture) g.sprite(picture, x, y - size * 0.11, size * 0.6);
  const letters = picture ? 0.22 : Math.min(0.48, 1.15 / String(value).length);
  g.text(value, x, picture ? y + size * 0.32 : y, { size: size * letters });
}

function drawProgress(rt, g) {
  const [{ pictures }, rank, goal] = [rt.level, Math.log2(rt.state.top), Math.log2(rt.config.target)];
  if (!pictures.length) g.bar(250, 42, 466, 22, rank / goal, rt.colors.accents[1]);
  for (const [i, picture] of pictures.entries()) g.sprite(picture, 42 + i * 47, 56, 40, { alpha: i < rank ? 1 : 0.35 });
  if (pictures.length) g.sprite("prize", 42 + (goal - 1) * 47, 20, 32);
  else g.sprite("prize", 540, 42, 62);
}

export function draw(rt, g) {
  const [{ tiles, trips, merged, newest, movedAt }, grid] = [rt.state, board(rt)];
  const [{ cells }, size, age] = [grid, grid.size * 0.9, rt.time - movedAt];
  drawProgress(rt, g);
  g.board(grid);
  if (age < SLIDE_TIME) {
    const left = (1 - age / SLIDE_TIME) ** 2;
    for (const { value, from, to } of trips) {
      const [a, b] = [cells[from], cells[to]];
      drawTile(rt, g, value, b.x + (a.x - b.x) * left, b.y + (a.y - b.y) * left, size);
    }
    return;
  }
  const pop = Math.max(0, 1 - (age - SLIDE_TIME) / POP_TIME);
  for (const { index, x, y } of cells.filter((cell) => tiles[cell.index])) {
    const swell = index === newest ? -0.7 : merged.includes(index) ? 0.2 : 0;
    drawTile(rt, g, tiles[index], x, y, size * (1 + swell * pop));
  }
}

export function overlay(rt, g) {
  const { tiles, undos, top } = rt.state;
  if (!undos || top >= rt.config.target || slides(tiles, rt.config.size).length) return;
  g.rect(300, 42, 580, 68, rt.colors.surface, { radius: 16 });
  g.text("Stuck! Undo, or slide to give up.", 300, 42, { size: 26, color: rt.colors.ink });
}

/** Large tiles near one corner, and room to spare. */
function worth(tiles, size, depth) {
  if (depth) return Math.max(-1e9, ...slides(tiles, size).map(({ after }) => worth(after, size, depth - 1)));
  return tiles.reduce((sum, value, index) => {
    const [col, row] = [index % size, Math.floor(index / size)];
    return sum + (value ? value * value * 0.5 ** (col + row * 2) : 8);
  }, 0);
}

export function autoplay(rt) {
  const { size, target } = rt.config;
  if (rt.state.top >= target) return null;
  const rated = slides(rt.state.tiles, size).map(({ way, after }) => ({
    way,
    value: worth(after, size, 1) + worth(after, size, 0),
  }));
  return { press: rated.sort((a, b) => b.value - a.value)[0]?.way ?? "left" };
}
