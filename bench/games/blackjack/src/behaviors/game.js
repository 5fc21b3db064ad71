const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const SUITS = ["♠", "♥", "♦", "♣"];
const GOLD = "#ffd166";
const DEALER_Y = 190;
const PLAYER_Y = 420;
const RESHUFFLE_BELOW = 15;
const DEALER_PAUSE = 0.5;

function total(cards) {
  let sum = 0;
  let ace = false;
  for (const card of cards) {
    const rank = (card % 13) + 1;
    sum += Math.min(rank, 10);
    if (rank === 1) ace = true;
  }
  return ace && sum <= 11 ? sum + 10 : sum;
}

function freshDeck(rt) {
  const s = rt.state;
  const cards = [];
  for (let card = 0; card < 52; card++) {
    if (!s.hand.includes(card) && !s.dealer.includes(card)) cards.push(card);
  }
  s.deck = rt.shuffle(cards);
}

function take(rt, cards) {
  if (rt.state.deck.length === 0) freshDeck(rt);
  cards.push(rt.state.deck.shift());
}

function canDouble(s) {
  return s.hand.length === 2 && s.chips >= 2 * s.bet;
}

function stake(rt, i) {
  return Math.min(rt.level.bets[i], rt.state.chips);
}

function settle(rt, change, message) {
  const s = rt.state;
  s.chips += change;
  s.hands += 1;
  s.peak = Math.max(s.peak, s.chips);
  s.message = message;
  s.phase = "bet";
  if (change > 0) {
    rt.burst(rt.width / 2, PLAYER_Y, "payout");
    rt.popup(rt.width - 110, 520, `+${change}`, GOLD);
  } else if (change < 0) {
    rt.sound("wrong");
    rt.shake(0.2);
    rt.popup(rt.width - 110, 520, `${change}`, "#ff8a8a");
  } else {
    rt.tone(330, 0.15);
  }
}

function deal(rt, amount) {
  const s = rt.state;
  s.bet = amount;
  s.hand = [];
  s.dealer = [];
  if (s.deck.length < RESHUFFLE_BELOW) {
    freshDeck(rt);
    rt.popup(rt.width - 110, 110, "Shuffled", "#ffffff");
  }
  for (let i = 0; i < 2; i++) {
    take(rt, s.hand);
    take(rt, s.dealer);
  }
  rt.sound("click");
  const mine = total(s.hand) === 21;
  const theirs = total(s.dealer) === 21;
  if (mine && theirs) {
    settle(rt, 0, "Two blackjacks: a push");
  } else if (mine) {
    const prize = Math.floor(s.bet * rt.config.blackjackPays);
    settle(rt, prize, `Blackjack! You win ${prize}`);
  } else if (theirs) {
    settle(rt, -s.bet, `Dealer blackjack. You lose ${s.bet}`);
  } else {
    s.phase = "play";
    s.message = "Your move";
  }
}

function stand(rt) {
  rt.state.phase = "dealer";
  rt.state.message = "Dealer plays…";
  rt.after(DEALER_PAUSE, "dealer");
}

function hit(rt, last) {
  const s = rt.state;
  take(rt, s.hand);
  const sum = total(s.hand);
  if (sum > 21) settle(rt, -s.bet, `Bust! You lose ${s.bet}`);
  else if (last || sum === 21) stand(rt);
}

export function onButton(rt, id) {
  const s = rt.state;
  if (s.phase === "bet") {
    const i = ["bet0", "bet1", "bet2"].indexOf(id);
    if (i >= 0 && s.chips > 0) deal(rt, stake(rt, i));
  } else if (s.phase === "play") {
    if (id === "hit") {
      rt.sound("click");
      hit(rt, false);
    } else if (id === "stand") {
      rt.sound("click");
      stand(rt);
    } else if (id === "double" && canDouble(s)) {
      s.bet *= 2;
      rt.sound("powerup");
      hit(rt, true);
    }
  }
}

export function onTimer(rt, name) {
  const s = rt.state;
  if (name !== "dealer" || s.phase !== "dealer") return;
  const mine = total(s.hand);
  const theirs = total(s.dealer);
  if (theirs < rt.config.dealerStands) {
    take(rt, s.dealer);
    rt.sound("click");
    rt.after(DEALER_PAUSE, "dealer");
  } else if (theirs > 21) {
    settle(rt, s.bet, `Dealer busts! You win ${s.bet}`);
  } else if (mine > theirs) {
    settle(rt, s.bet, `${mine} beats ${theirs}. You win ${s.bet}`);
  } else if (mine < theirs) {
    settle(rt, -s.bet, `${theirs} beats ${mine}. You lose ${s.bet}`);
  } else {
    settle(rt, 0, `Both have ${mine}: a push`);
  }
}

function drawCard(g, card, x, y, hidden) {
  g.rect(x + 3, y + 4, 88, 124, "#00000044", { radius: 10 });
  g.rect(x, y, 88, 124, "#fffdf6", { radius: 10, stroke: "#b9b4a5", lineWidth: 1 });
  if (hidden) {
    g.rect(x, y, 76, 112, "#9c2335", { radius: 7 });
    g.poly([{ x, y: y - 32 }, { x: x + 22, y }, { x, y: y + 32 }, { x: x - 22, y }], null, { stroke: GOLD, lineWidth: 3 });
    return;
  }
  const suit = Math.floor(card / 13);
  const color = suit === 1 || suit === 2 ? "#c81e32" : "#1b1d26";
  g.text(RANKS[card % 13], x - 23, y - 40, { size: 28, color });
  g.text(SUITS[suit], x + 4, y + 16, { size: 54, color });
}

function drawRow(rt, g, name, cards, y, hideHole) {
  const mid = rt.width / 2;
  const shown = hideHole ? cards.slice(0, 1) : cards;
  const label = cards.length ? `${name}: ${total(shown)}${hideHole ? " + ?" : ""}` : name;
  g.text(label, mid, y - 84, { size: 26 });
  if (cards.length === 0) {
    for (const dx of [-49, 49]) g.rect(mid + dx, y, 88, 124, null, { radius: 10, stroke: "#ffffff55", lineWidth: 2 });
    return;
  }
  const step = Math.min(98, (rt.width - 140) / Math.max(1, cards.length - 1));
  cards.forEach((card, i) => drawCard(g, card, mid + (i - (cards.length - 1) / 2) * step, y, hideHole && i === 1));
}

export function draw(rt, g) {
  const s = rt.state;
  const mid = rt.width / 2;
  g.rect(mid, 340, rt.width - 20, 540, "#ffffff0a", { radius: 36, stroke: "#7a4d26", lineWidth: 8 });
  drawRow(rt, g, "Dealer", s.dealer, DEALER_Y, s.phase === "play");
  drawRow(rt, g, "You", s.hand, PLAYER_Y, false);
  g.rect(mid, 289, 500, 44, "#00000055", { radius: 22 });
  g.text(s.message, mid, 289, { size: 24, color: GOLD });
  g.sprite("chip", mid - 70, 522, 36);
  const bet = s.phase !== "bet" ? `Bet ${s.bet}` : s.bet > 0 ? `Last bet ${s.bet}` : "No bet yet";
  g.text(bet, mid - 44, 522, { size: 24, align: "left" });
  const part = rt.clamp(s.chips / rt.config.target, 0, 1);
  g.rect(mid, 572, 408, 22, "#00000066", { radius: 11 });
  if (part > 0) g.rect(mid - 200 * (1 - part), 572, 400 * part, 14, GOLD, { radius: 7 });
  g.text(0, mid - 226, 572, { size: 20 });
  g.text(rt.config.target, mid + 234, 572, { size: 20, color: GOLD });
}

export function panel(rt) {
  const s = rt.state;
  if (s.phase === "bet") {
    return {
      title: "Place your bet",
      text: `Dealer stands on ${rt.config.dealerStands}. Blackjack pays ${rt.config.blackjackPays} times your bet.`,
      buttons: [0, 1, 2].map((i) => ({
        id: `bet${i}`,
        label: stake(rt, i) === s.chips ? `All in: ${s.chips}` : `Bet ${stake(rt, i)}`,
        icon: "chip",
        disabled: i > 0 && stake(rt, i) === stake(rt, i - 1),
      })),
    };
  }
  const waiting = s.phase !== "play";
  return {
    title: waiting ? "Dealer's turn" : `You have ${total(s.hand)}`,
    text: "Double down doubles your bet for exactly one more card.",
    buttons: [
      { id: "hit", label: "Hit", icon: "👆", disabled: waiting },
      { id: "stand", label: "Stand", icon: "✋", disabled: waiting },
      { id: "double", label: "Double down", icon: "💰", disabled: waiting || !canDouble(s) },
    ],
  };
}

export function moves(rt) {
  return panel(rt).buttons.filter((b) => !b.disabled).map((b) => ({ button: b.id }));
}

// The result of standing now, in bets. Cards past the end of the deck are guessed to be tens.
function standResult(rt, hand, dealer, deck) {
  const mine = total(hand);
  if (mine > 21) return -1;
  const cards = dealer.slice();
  for (let i = 0; total(cards) < rt.config.dealerStands; i++) cards.push(deck[i] ?? 9);
  return total(cards) > 21 ? 1 : Math.sign(mine - total(cards));
}

function bestPlay(rt, hand, dealer, deck, mayDouble) {
  let best = { button: "stand", value: standResult(rt, hand, dealer, deck) };
  if (total(hand) >= 21) return best;
  const next = [...hand, deck[0] ?? 9];
  const rest = deck.slice(1);
  const hitValue = bestPlay(rt, next, dealer, rest, false).value;
  if (hitValue > best.value) best = { button: "hit", value: hitValue };
  if (mayDouble && standResult(rt, next, dealer, rest) > 0) best = { button: "double", value: 2 };
  return best;
}

export function autoplay(rt) {
  const s = rt.state;
  if (s.phase === "play") return { button: bestPlay(rt, s.hand, s.dealer, s.deck, canDouble(s)).button };
  if (s.phase !== "bet") return null;
  if (s.deck.length < RESHUFFLE_BELOW) return { button: "bet0" };
  const hand = [s.deck[0], s.deck[2]];
  const dealer = [s.deck[1], s.deck[3]];
  const good = total(dealer) !== 21 && (total(hand) === 21 || bestPlay(rt, hand, dealer, s.deck.slice(4), false).value > 0);
  const options = moves(rt);
  return good ? options[options.length - 1] : options[0];
}

export function hint(rt) {
  return Math.max(0, rt.config.target - rt.state.chips);
}
