import { END_TURN, intent, REWARDS, spread } from "./cards.js";

const HAND = 5;

export function start(rt) {
  const { state, level, config } = rt;
  const hp = Math.min(config.health, state.health + config.rest);
  const asset = level.index === level.count - 1 ? "boss" : level.foe;
  Object.assign(rt.one("hero"), { hp, most: config.health });
  Object.assign(rt.one("foe"), { hp: level.hp, most: level.hp, asset });
  if (level.index) state.offer = rt.shuffle([...REWARDS]).slice(0, 3);
  else beginFight(rt);
}

function beginFight(rt) {
  Object.assign(rt.state, { offer: [], pile: rt.shuffle([...rt.state.deck]) });
  beginTurn(rt);
}

function beginTurn(rt) {
  Object.assign(rt.state, { energy: rt.config.energy, busy: false, dealtAt: rt.time });
  rt.one("hero").block = 0;
  if (rt.state.pile.length < HAND) rt.state.pile.push(...rt.shuffle(rt.state.discard.splice(0)));
  rt.state.hand = rt.state.pile.splice(0, HAND);
}

function hurt(rt, target, amount, effect) {
  target.hp = Math.max(0, target.hp - amount);
  if (target.type === "foe") rt.state.score += amount;
  else rt.shake(Math.min(0.6, amount / 25));
  rt.flash(target);
  rt.burst(target.x, target.y, effect);
  rt.popup(target.x, target.y - 40, amount ? `-${amount}` : "Blocked");
  if (target.hp) return;
  rt.state.busy = true;
  target.alpha = 0.25;
  rt.sound("explode");
  rt.after(0.9, target.type === "foe" ? "victory" : "defeat");
}

/** Cards and the foe's intents share these effects. */
function apply(rt, user, target, { hit = 0, block = 0, poison = 0, power = 0, heal = 0 }) {
  if (hit) {
    const stopped = Math.min(target.block, hit + user.power);
    target.block -= stopped;
    user.x += (target.home - user.home) / 3;
    hurt(rt, target, hit + user.power - stopped, "slash");
  } else rt.burst((poison ? target : user).x, user.y, "charm");
  user.block += block;
  user.power += power;
  user.hp = Math.min(user.most, user.hp + heal);
  target.poison += poison;
}

export function onTap(rt, at) {
  const { state } = rt;
  if (state.busy) return;
  const index = spread(state).findIndex((card) => rt.inside(at, card));
  const card = spread(state)[index];
  if (state.offer.length) {
    if (!card) return;
    state.deck.push(state.offer[index]);
    rt.burst(card.x, card.y, "charm");
    beginFight(rt);
  } else if (rt.inside(at, END_TURN)) endTurn(rt);
  else if (card?.cost > state.energy) rt.sound("wrong");
  else if (card) {
    state.discard.push(...state.hand.splice(index, 1));
    state.energy -= card.cost;
    apply(rt, rt.one("hero"), rt.one("foe"), card);
  }
}

function endTurn(rt) {
  const foe = rt.one("foe");
  rt.state.busy = true;
  rt.state.discard.push(...rt.state.hand.splice(0));
  rt.sound("click");
  foe.block = 0;
  if (foe.poison) hurt(rt, foe, foe.poison--, "#7bdc5a");
  if (foe.hp) rt.after(0.5, "foe");
}

export function onTimer(rt, name) {
  const hero = rt.one("hero");
  if (name === "foe") {
    apply(rt, rt.one("foe"), hero, intent(rt));
    if (hero.hp) rt.after(0.6, "turn");
  } else if (name === "turn") {
    rt.state.turn += 1;
    beginTurn(rt);
  } else if (name === "victory") {
    rt.state.health = hero.hp;
    rt.state.score += hero.hp;
    rt.win();
  } else rt.lose("You were defeated.");
}

export function update(rt) {
  for (const each of [rt.one("hero"), rt.one("foe")]) {
    each.x = Math.abs(each.home - each.x) < 1 ? each.home : each.x + (each.home - each.x) * 0.15;
  }
}

export function moves({ state }) {
  const cards = spread(state).filter((card) => state.offer.length || card.cost <= state.energy);
  return state.busy ? [] : [...cards, ...(state.offer.length ? [] : [END_TURN])].map((tap) => ({ tap }));
}

export function autoplay(rt) {
  const [hero, foe, { hit }] = [rt.one("hero"), rt.one("foe"), intent(rt)];
  const threat = hit ? Math.max(0, hit + foe.power - hero.block) : 0;
  const worth = ({ tap: { cost = 1, hit = 0, block = 0, poison = 0, power = 0, heal = 0 } }) =>
    hit >= foe.hp + foe.block
      ? 99
      : (hit + 1.3 * Math.min(block, threat) + 2 * poison + 4 * power + heal) / (cost + 0.1);
  return moves(rt).sort((a, b) => worth(b) - worth(a))[0] ?? null;
}
