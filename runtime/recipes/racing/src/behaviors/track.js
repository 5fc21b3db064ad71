export const POINTS = 120;
export const ROAD = 100; // from the middle of the road to its edge
export const BARRIER = 165;

export const point = (rt, step) => rt.state.track.at(step % POINTS);
export const needed = (rt) => Math.min(rt.level.qualify, rt.config.rivals);
const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);

/** A spot on the track, `lane` pixels to the right of its middle. */
export function spot(rt, step, lane) {
  const here = point(rt, step);
  const heading = bearing(here, point(rt, step + 1));
  return { x: here.x - Math.sin(heading) * lane, y: here.y + Math.cos(heading) * lane, heading };
}

/** How far a car must turn to face the road ahead. */
export function offCourse(rt, car, lane) {
  const turn = bearing(car, spot(rt, car.step + 3, lane)) - car.heading;
  return Math.atan2(Math.sin(turn), Math.cos(turn));
}

export function draw(rt, g) {
  const { track } = rt.state;
  const { cell, accents } = rt.colors;
  const near = [...track.keys()].filter((i) => rt.distance(track[i], rt.camera) < 700);
  const stroke = (i, color, lineWidth) =>
    g.line(track[i].x, track[i].y, point(rt, i + 1).x, point(rt, i + 1).y, color, { lineWidth });
  for (const i of near) stroke(i, cell, BARRIER * 2 + 44);
  for (const i of near) stroke(i, i % 2 ? accents[0] : "#ffffff", ROAD * 2 + 20);
  for (const i of near) stroke(i, "#4b5063", ROAD * 2);
  for (const i of near) if (i % 3 === 1) stroke(i, "#ffffff88", 5);
  for (let i = 0; i < 10; i++) {
    const { x, y, heading } = spot(rt, 0, i * 20 - 90);
    g.rect(x, y, 24, 20, i % 2 ? "#14161f" : "#ffffff", { angle: heading });
  }
}

export function overlay(rt, g) {
  const { surface, ink, accents } = rt.colors;
  const player = rt.one("player");
  const onMap = ({ x, y }) => ({ x: 80 + x / 17, y: 80 + y / 17 });
  g.rect(80, 80, 140, 140, surface, { radius: 16, alpha: 0.85 });
  g.poly(rt.state.track.map(onMap), null, { stroke: ink, lineWidth: 4 });
  for (const { x, y } of rt.all("rival").map(onMap)) g.circle(x, y, 6, accents[3]);
  g.circle(onMap(player).x, onMap(player).y, 8, accents[0]);
  g.rect(rt.width - 125, 34, 230, 48, surface, { radius: 16, alpha: 0.85 });
  g.text(["Place needed", needed(rt)].join(": "), rt.width - 125, 34, { size: 22, color: ink });
  if (Math.abs(offCourse(rt, player, 0)) > 2) g.text("Wrong way!", rt.width / 2, 220, { size: 44 });
}
