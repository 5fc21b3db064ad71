import { EFFECTS, END_TURN, intent, spread } from "./cards.js";

const BADGES = { block: "🛡️", poison: "🧪", power: "💪" };

function drawEffects(rt, g, effects, power, x, y) {
  for (const [row, key] of Object.keys(EFFECTS)
    .filter((each) => effects[each])
    .entries()) {
    const amount = effects[key] + (key === "hit" ? power : 0);
    g.text(`${EFFECTS[key]} ${amount}`, x, y + row * 26, { size: 20, color: rt.colors.ink });
  }
}

export function draw(rt, g) {
  const { offer, energy, busy, pile, dealtAt } = rt.state;
  const { surface, cell, ink, accents } = rt.colors;
  const [hero, foe] = [rt.one("hero"), rt.one("foe")];
  g.rect(300, 590, 600, 340, cell, { radius: 24 });
  for (const fighter of [hero, foe]) {
    const { home, hp, most } = fighter;
    g.rect(home, 346, 204, 34, "#101324", { radius: 17 });
    g.bar(home, 356, 184, 10, hp / most, accents[fighter === hero ? 2 : 0]);
    g.text(`${hp} / ${most}`, home, 341, { size: 20, stroke: "#101324" });
    for (const [index, key] of Object.keys(BADGES)
      .filter((each) => fighter[each])
      .entries()) {
      g.sprite(BADGES[key], home - 84 + index * 70, 388, 32);
      g.text(fighter[key], home - 52 + index * 70, 388, { size: 24, stroke: "#101324" });
    }
  }
  if (foe.hp) {
    g.rect(foe.home, 80, 180, 104, surface, { radius: 18, stroke: accents[intent(rt).hit ? 0 : 3] });
    g.text("Next move", foe.home, 52, { size: 20, color: ink, alpha: 0.65 });
    drawEffects(rt, g, intent(rt), foe.power, foe.home, 82);
  }
  if (offer.length) g.text("Add a card to your deck", 300, 462, { size: 30, color: ink });
  else {
    const { x, y, w, h } = END_TURN;
    const spent = spread(rt.state).every((card) => card.cost > energy);
    g.sprite("⚡", 40, y, 44);
    g.text(`${energy} / ${rt.config.energy}`, 68, y, { size: 32, color: ink, align: "left" });
    g.text(["Pile", pile.length].join(" "), 282, y, { size: 22, color: ink });
    g.rect(x, y, w, h, surface, { radius: 30, stroke: accents[2], lineWidth: spent && !busy ? 8 : 2 });
    g.text("End turn", x, y, { size: 26, color: ink, alpha: busy ? 0.4 : 1 });
  }
  for (const [index, card] of spread(rt.state).entries()) {
    const y = card.y + 10 * rt.clamp(1 + index * 0.4 - (rt.time - dealtAt) * 8, 0, 1);
    g.rect(card.x, y, card.w, card.h, surface, { radius: 14, stroke: accents[card.hit ? 0 : card.block ? 3 : 4] });
    g.sprite(card.icon, card.x + 6, y - 46, 58);
    g.text(card.name, card.x, y + 6, { size: 24, color: ink });
    drawEffects(rt, g, card, hero.power, card.x, y + 44);
    g.circle(card.x - 36, y - 78, 16, "#ffd166");
    g.text(card.cost, card.x - 36, y - 78, { size: 22, color: "#3a2a00" });
    if (!offer.length && card.cost > energy)
      g.rect(card.x, y, card.w + 4, card.h + 4, cell, { radius: 14, alpha: 0.6 });
  }
}
