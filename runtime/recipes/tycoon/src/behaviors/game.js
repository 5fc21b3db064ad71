export const STALL_X = 330;
const PEOPLE = ["🚶", "🚶‍♀️", "🚶‍♂️"];
export const GO = { x: 300, y: 612, w: 340, h: 68 };
export const STEPS = [
  { x: 58, y: 512, key: "order", by: -2 },
  { x: 246, y: 512, key: "order", by: 2 },
  { x: 354, y: 512, key: "price", by: -1 },
  { x: 542, y: 512, key: "price", by: 1 },
];
const MOST = { order: 98, price: 20 };

export const today = ({ state, level }, ahead = 0) => level.weather[state.forecast[state.day - 1 + ahead]];
export const crowd = (rt) => Math.round(today(rt).crowd * (1 + rt.state.fame));
export const worth = (rt) => today(rt).worth + rt.state.quality;
export const rent = (rt) => rt.config.rent + 2 * (rt.state.day - 1);
export const bill = (rt) => rt.state.order * rt.level.unitCost;

export function start(rt) {
  // Weather is dealt like cards, so that no game is all rain. The first day is always the first kind.
  rt.state.forecast = [0];
  while (rt.state.forecast.length <= rt.config.days) rt.state.forecast.push(...rt.shuffle([...rt.level.deck]));
}

function open(rt) {
  const count = Math.round(crowd(rt) * rt.random(0.85, 1.15));
  const purses = rt.shuffle(Array.from({ length: count }, (_, i) => worth(rt) * (0.5 + (i + 0.5) / count)));
  purses.forEach((purse, i) => {
    const place = { x: -30 - (i * 1700) / count, y: 338 + (i % 2) * 22 };
    rt.spawn("customer", { ...place, vx: 260, flip: true, asset: rt.pick(PEOPLE), purse });
  });
  Object.assign(rt.state, { phase: "open", stock: rt.state.stock + rt.state.order, sold: 0, refused: 0, missed: 0 });
}

function serve(rt, customer) {
  const { state } = rt;
  const outcome = customer.purse < state.price ? "refused" : state.stock > 0 ? "sold" : "missed";
  state[outcome] += 1;
  customer.mood = { sold: "product", refused: "💸", missed: "😞" }[outcome];
  if (outcome !== "sold") return;
  state.stock -= 1;
  state.score += state.price;
  rt.sound("coin");
  rt.popup(STALL_X + rt.random(-70, 70), 230, `+$${state.price}`, "#ffe066");
}

function close(rt) {
  const { state } = rt;
  state.phase = "report";
  state.profit = state.sold * state.price - bill(rt) - rent(rt);
  const owed = state.money < 0;
  state.money += state.profit;
  if (!state.cooler) state.stock = 0;
  rt.sound(state.profit > 0 ? "powerup" : "wrong");
  if (state.profit > 0) rt.burst(STALL_X, 200, rt.colors.accents[1]);
  else rt.shake(0.3);
  if (state.money >= rt.config.target) rt.win();
  else if (owed && state.money < 0) rt.lose("You were in debt two nights running.");
  else if (state.day >= rt.config.days) rt.lose("The season ended short of the target.");
}

export function update(rt) {
  for (const customer of rt.all("customer")) {
    customer.angle = Math.sin(customer.x / 14) * 0.07;
    if (!customer.mood && customer.x >= STALL_X) serve(rt, customer);
    if (customer.x > rt.width + 30) rt.remove(customer);
  }
  if (rt.state.phase === "open" && !rt.one("customer")) close(rt);
}

export function onTap(rt, at) {
  const { state } = rt;
  const step = state.phase === "plan" && STEPS.find((each) => rt.distance(each, at) < 46);
  const go = state.phase !== "open" && rt.inside(at, GO);
  if (step) state[step.key] = rt.clamp(state[step.key] + step.by, step.key === "price" ? 1 : 0, MOST[step.key]);
  else if (go && state.phase === "plan") open(rt);
  else if (go) Object.assign(state, { phase: "plan", day: state.day + 1 });
  if (step || go) rt.sound("click");
}

export const onButton = (rt) => rt.burst(STALL_X, 200, rt.colors.accents[1]);

export const moves = (rt) => (rt.state.phase === "open" ? [] : [...STEPS, GO].map((tap) => ({ tap })));

export function autoplay(rt) {
  const { state, config, level } = rt;
  if (state.phase !== "plan") return state.phase === "open" ? null : { tap: GO };
  const useful = (ware) => state[ware.id] < 2 && state.money >= rt.price(ware, state[ware.id]);
  const ware = state.day <= config.days / 2 && level.shop.slice(0, 2).find(useful);
  if (ware) return { button: ware.id };
  const price = Math.round((1.5 * worth(rt) + level.unitCost) / 2);
  const wanted = { price, order: 2 * Math.round((crowd(rt) * (1.5 - price / worth(rt))) / 2) };
  return { tap: STEPS.find(({ key, by }) => (wanted[key] - state[key]) * by > 0) ?? GO };
}
