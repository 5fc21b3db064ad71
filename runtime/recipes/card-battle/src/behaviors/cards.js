export const CARDS = {
  strike: { name: "Strike", icon: "🗡️", cost: 1, hit: 6 },
  guard: { name: "Guard", icon: "🛡️", cost: 1, block: 6 },
  smash: { name: "Smash", icon: "🔨", cost: 2, hit: 14 },
  blaze: { name: "Blaze", icon: "🔥", cost: 2, hit: 20 },
  parry: { name: "Parry", icon: "⚔️", cost: 1, hit: 6, block: 6 },
  spark: { name: "Spark", icon: "⚡", cost: 0, hit: 5 },
  venom: { name: "Venom", icon: "🧪", cost: 1, poison: 5 },
  rage: { name: "Rage", icon: "💪", cost: 1, power: 3 },
  drain: { name: "Drain", icon: "🦇", cost: 1, hit: 7, heal: 3 },
  fort: { name: "Fort", icon: "🏰", cost: 1, block: 13 },
};
export const REWARDS = ["blaze", "parry", "spark", "venom", "rage", "drain", "fort"];
export const EFFECTS = { hit: "Hit", block: "Block", poison: "Poison", power: "Power", heal: "Heal" };
export const END_TURN = { x: 490, y: 462, w: 190, h: 60 };

/** The cards that can be tapped, each with its place: the reward on offer, or else the hand. */
export function spread({ offer, hand }) {
  const [ids, gap] = offer.length ? [offer, 150] : [hand, 118];
  return ids.map((id, i) => ({ ...CARDS[id], x: 300 + (i - (ids.length - 1) / 2) * gap, y: 610, w: 112, h: 196 }));
}

export const intent = (rt) => rt.level.intents[rt.state.turn % rt.level.intents.length];
