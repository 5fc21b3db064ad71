const [POINTS, MOST_DENSE, DEALS] = [10, 0.17, 200];
const NUMBER_COLORS = [3, 2, 0, 4, 5, 1, 0, 4];

const mineCount = (rt) => rt.config.mines + rt.level.extraMines;
const modes = (rt) => rt.grid(2, 1, 230, { x: 300, y: 648 }).cells;

function board(rt) {
  const side = Math.max(rt.level.side, Math.ceil(Math.sqrt(mineCount(rt) / MOST_DENSE)));
  return rt.grid(side, side, 560 / side, { x: 300, y: 300 });
}

export function start(rt) {
  rt.state.left = mineCount(rt);
}

/** Whether every safe square follows from the first by counting alone, and not all at once. */
function isFair(neighbours, mines, counts, opening) {
  const known = mines.map(() => false);
  for (const { index } of opening) known[index] = true;
  for (let learned = opening.length < known.length * 0.6; learned; ) {
    learned = false;
    for (const [index, around] of neighbours.entries()) {
      const unknown = known[index] && !mines[index] ? around.filter((each) => !known[each]) : [];
      const missing = counts[index] - around.filter((each) => known[each] && mines[each]).length;
      if (!unknown.length || (missing > 0 && missing < unknown.length)) continue;
      for (const each of unknown) known[each] = true;
      learned = true;
    }
  }
  return opening.length < known.length * 0.6 && known.every((is, index) => is || mines[index]);
}

/** An empty square opens all that is around it, and so on outward. */
const spread = (rt, cell) => board(rt).flood(cell, (_, previous) => rt.state.counts[previous.index] === 0, true);

function layMines(rt, first) {
  const [{ state }, grid] = [rt, board(rt)];
  const neighbours = grid.cells.map((cell) => grid.around(cell, true).map(({ index }) => index));
  const spots = [...neighbours.keys()].filter(
    (index) => index !== first.index && !neighbours[first.index].includes(index),
  );
  for (let deal = 0; deal < DEALS; deal++) {
    const chosen = rt.shuffle(spots).slice(0, mineCount(rt));
    const mines = neighbours.map((_, index) => chosen.includes(index));
    Object.assign(state, { mines, counts: neighbours.map((around) => around.filter((index) => mines[index]).length) });
    if (isFair(neighbours, mines, state.counts, spread(rt, first))) return;
  }
}

function dig(rt, cell) {
  const { state } = rt;
  if (state.flags[cell.index] || cell.index in state.opened || state.over) return;
  if (!state.mines.length) layMines(rt, cell);
  if (state.mines[cell.index]) {
    state.opened[cell.index] = rt.time;
    state.lives -= 1;
    rt.burst(cell.x, cell.y, "blast");
    rt.shake(0.7);
  } else {
    const fresh = spread(rt, cell).filter(({ index }) => !(index in state.opened));
    for (const each of fresh) {
      // Each square keeps the time when it opens, so that a wide opening ripples outward.
      state.opened[each.index] = rt.time + rt.distance(each, cell) / 1400;
      delete state.flags[each.index];
    }
    state.score += fresh.length * POINTS;
    if (fresh.length > 3) rt.popup(cell.x, cell.y, `+${fresh.length * POINTS}`);
    rt.sound(fresh.length > 3 ? "coin" : "click");
  }
  state.over = state.lives <= 0 || state.mines.every((mine, index) => mine || index in state.opened);
  if (state.over) rt.after(1, "finish");
}

export const onTimer = (rt) => (rt.state.lives > 0 ? rt.win() : rt.lose("That square was not safe."));

export function onPress(rt) {
  rt.state.flagging = !rt.state.flagging;
  rt.tone(rt.state.flagging ? 660 : 440, 0.05);
}

export function onTap(rt, at) {
  const [{ state }, grid] = [rt, board(rt)];
  const cell = grid.at(at);
  if (!cell && at.y > 600 && at.x > 300 !== state.flagging) onPress(rt);
  if (!cell || state.over) return;
  const marked = ({ index }) => state.flags[index] || (state.mines[index] && index in state.opened);
  if (cell.index in state.opened) {
    const around = grid.around(cell, true);
    if (!marked(cell) && around.filter(marked).length === state.counts[cell.index])
      for (const each of around) dig(rt, each);
  } else if (state.flagging) {
    state.flags[cell.index] = !state.flags[cell.index];
    rt.tone(state.flags[cell.index] ? 780 : 390, 0.06);
  } else dig(rt, cell);
  state.left = mineCount(rt) - grid.cells.filter(marked).length;
}

export function draw(rt, g) {
  const [{ mines, counts, opened, flags, flagging, over, lives, left }, grid] = [rt.state, board(rt)];
  const [{ accents, surface, ink }, { size }] = [rt.colors, grid];
  g.board(grid);
  for (const { index, x, y } of grid.cells) {
    const open = index in opened;
    if (open && mines[index]) g.rect(x, y, size - 4, size - 4, accents[0], { radius: size / 7 });
    else if (open && counts[index]) {
      g.circle(x, y, size * 0.38, surface);
      g.text(counts[index], x, y, { size: size * 0.56, color: accents[NUMBER_COLORS[counts[index] - 1]] });
    }
    const cover = (size - 4) * (open ? rt.clamp(1 - (rt.time - opened[index]) / 0.12, 0, 1) : 1);
    if (cover) {
      g.rect(x, y, cover, cover, accents[over && lives > 0 ? 2 : 3], { radius: size / 7 });
      g.rect(x, y - cover * 0.06, cover * 0.88, cover * 0.76, "#ffffff38", { radius: size / 9 });
    }
    if (mines[index] && (open || over)) g.sprite("mine", x, y, size * 0.72);
    else if (flags[index]) g.sprite("flag", x, y, size * 0.68);
  }
  for (const { index, x, y } of modes(rt)) {
    const chosen = Boolean(index) === flagging;
    const alpha = chosen ? 1 : 0.65;
    g.rect(x, y, 214, 72, surface, { radius: 20, alpha, stroke: chosen ? accents[1] : undefined, lineWidth: 6 });
    g.sprite(index ? "flag" : "tool", x - 68, y, 44, { alpha });
    g.text(index ? "Flag" : "Dig", x - 38, y, { size: 28, color: ink, align: "left", alpha });
    if (index) g.text(left, x + 92, y, { size: 28, color: ink, align: "right" });
  }
}

export function moves(rt) {
  const covered = board(rt).cells.filter(({ index }) => !(index in rt.state.opened));
  return [...covered, ...modes(rt)].map((tap) => ({ tap }));
}

/** It peeks at the mines, but works outward from what is open, as a person would. */
export function autoplay(rt) {
  const [{ mines, opened, flags, flagging, over }, grid] = [rt.state, board(rt)];
  if (over) return null;
  const wanted = grid.cells.filter(({ index }) => !(index in opened || (mines[index] && flags[index])));
  const next =
    wanted.find((cell) => grid.around(cell).some(({ index }) => index in opened)) ?? wanted[wanted.length >> 1];
  return Boolean(mines[next.index] || flags[next.index]) === flagging ? { tap: next } : { press: "mode" };
}
