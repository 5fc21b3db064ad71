const PASSWORDS = ["moonwort", "nightshade", "foxglove"];
const ITEMS = ["key", "cheese", "lantern", "book", "slippers", "feather", "potion"];
const DIRECTIONS = ["north", "south", "east", "west", "up", "down"];
const FILLER = ["the", "a", "an", "to", "at", "on", "in", "into", "with", "my"];
const EXITS = {
  cell: { east: "landing" },
  landing: { west: "cell", north: "library", east: "lab", up: "roof", down: "hall" },
  library: { south: "landing" },
  lab: { west: "landing" },
  roof: { down: "landing" },
  hall: { up: "landing", south: "gate" },
};
const SYNONYMS = {
  take: ["get", "grab", "pick", "steal"],
  look: ["l", "x", "examine", "inspect", "search", "check"],
  inventory: ["i", "inv", "bag", "items"],
  go: ["walk", "run", "climb", "enter", "move", "sneak", "leave", "exit"],
  open: ["unlock"],
  give: ["feed", "offer"],
  put: ["add", "drop", "throw", "brew", "mix"],
  drink: ["sip", "quaff"],
  say: ["speak", "whisper", "shout"],
  fly: ["jump", "leap", "float"],
  talk: ["ask"],
  use: ["light"],
  hint: ["clue", "stuck"],
  north: ["n"], south: ["s"], east: ["e"], west: ["w"],
  up: ["u", "upstairs"], down: ["d", "downstairs"],
  lantern: ["lamp"], book: ["spellbook", "tome"], slippers: ["slipper", "shoes"],
  potion: ["bottle"], raven: ["bird", "crow"], cauldron: ["pot"], lab: ["laboratory"],
};
const HELP =
  "Try: look, examine THING, take THING, use THING, go north (or n, s, e, w, u, d), unlock, read, give, put, wear, drink, say WORD, fly, inventory, hint.";

const canonical = (word) => Object.keys(SYNONYMS).find((key) => SYNONYMS[key].includes(word)) ?? word;
const has = (s, item) => s.where[item] === "bag";
const dark = (s) => s.room === "library" && !has(s, "lantern");
const visible = (s) => (dark(s) ? [] : ITEMS.filter((item) => s.where[item] === s.room));
const carried = (s) => ITEMS.filter((item) => has(s, item));
const near = (s, item) => has(s, item) || visible(s).includes(item);

function reward(rt, sound) {
  rt.state.score += rt.config.points;
  rt.sound(sound);
  rt.burst(320, 170, "#ffd166");
  rt.popup(320, 120, `+${rt.config.points}`, "#ffd166");
}

function solve(rt, flag, text) {
  if (!rt.state[flag]) {
    rt.state[flag] = 1;
    reward(rt, "powerup");
  }
  return text;
}

function refuse(rt, text) {
  rt.sound("wrong");
  return text;
}

function finish(rt, ending, text) {
  rt.end(ending, text);
  return text;
}

function go(rt, nouns) {
  const s = rt.state;
  const exits = EXITS[s.room];
  const way = Object.keys(exits).find(
    (d) => nouns.includes(d) || nouns.includes(exits[d]) || (s.room === "cell" && nouns.includes("door")),
  );
  if (!way) return refuse(rt, `From here you can go ${Object.keys(exits).join(", ")}.`);
  if (s.room === "cell" && !s.unlocked) return refuse(rt, "The door is locked.");
  if (exits[way] === "gate") {
    if (!s.gate) return refuse(rt, "The gate is sealed. It is waiting for you to say a password.");
    if (!s.quiet) return refuse(rt, "CREAK! The wizard stirs, and you freeze. You need to wear something softer than boots.");
    return finish(rt, "gate", "You tiptoe past the wizard and out into the dawn. He will miss his slippers more than his prisoner.");
  }
  s.room = exits[way];
  rt.sound("click");
  return `You go ${way}.`;
}

function take(rt, nouns, scenery) {
  const s = rt.state;
  const found = visible(s).filter((item) => nouns.includes(item) || nouns.includes("all"));
  for (const item of found) {
    s.where[item] = "bag";
    reward(rt, "coin");
  }
  if (found.length) return `You take the ${found.join(" and the ")}.`;
  if (nouns.some((noun) => carried(s).includes(noun))) return "You already have that.";
  if (dark(s)) return refuse(rt, "It is too dark to find anything.");
  if (scenery) return refuse(rt, `You can't carry the ${scenery}.`);
  return refuse(rt, nouns.length ? "You see nothing like that to take." : "Take what?");
}

function use(rt, item) {
  const s = rt.state;
  if (!near(s, item)) return refuse(rt, "You don't have what you need for that.");
  if (item === "book") {
    return solve(rt, "read", `"Gate password: ${s.password.toUpperCase()}. Flying potion: put one raven's feather in the cauldron." Two ways out!`);
  }
  if (!has(s, item)) return refuse(rt, `You need to take the ${item} first.`);
  if (item === "lantern") return "The lantern lights your way as long as you carry it.";
  if (item === "slippers") return solve(rt, "quiet", "You wear the slippers. Your steps make no sound at all.");
  if (item === "key") {
    if (s.room !== "cell") return refuse(rt, "There is no keyhole here.");
    return solve(rt, "unlocked", "The door is unlocked. The way east is open.");
  }
  if (item === "cheese") {
    if (s.room !== "roof") return refuse(rt, "Nobody here wants the cheese.");
    s.where.cheese = "none";
    s.where.feather = "bag";
    return solve(rt, "fed", "The raven gulps the cheese, bows, and gives you a feather.");
  }
  if (item === "feather") {
    if (s.room !== "lab") return refuse(rt, "The feather is of no use here.");
    if (!s.read) return refuse(rt, "You dare not brew without reading the recipe.");
    s.where.feather = "none";
    s.where.potion = "bag";
    return solve(rt, "brewed", "The brew flashes sky blue. You bottle the potion.");
  }
  s.where.potion = "none";
  return solve(rt, "floating", "Your feet leave the floor. Under an open sky, you could fly!");
}

function say(rt, nouns) {
  const s = rt.state;
  if (!nouns.length) return "Say what?";
  if (s.room !== "hall") return "Your words echo away. Nothing happens.";
  if (!s.read || !nouns.includes(s.password)) {
    return refuse(rt, "The gate ignores guesses. The wizard must have written the password down.");
  }
  return solve(rt, "gate", "The gate swings silently open. Freedom lies south.");
}

// The next step: the room, the command, and a clue for the player.
function plan(s) {
  if (!s.unlocked) {
    return ["cell", has(s, "key") ? "unlock door" : "take key", "Take the key, then unlock the door."];
  }
  if (!s.read) {
    if (!has(s, "lantern")) return ["lab", "take lantern", "There is a light in the laboratory."];
    return ["library", "read book", "There is something to read in the library."];
  }
  if (!s.floating && (s.quiet || s.gate)) {
    if (!s.quiet && !has(s, "slippers")) return ["library", "take slippers", "Look for soft footwear in the library."];
    if (!s.quiet) return [s.room, "wear slippers", "Wear the slippers."];
    if (!s.gate) return ["hall", `say ${s.password}`, "Say the book's password in the hall."];
    return ["hall", "go south", "Go south from the hall."];
  }
  if (s.floating) return ["roof", "fly", "Go up to the roof and fly."];
  if (has(s, "potion")) return [s.room, "drink potion", "Drink the potion."];
  if (has(s, "feather")) return ["lab", "put feather in cauldron", "The feather belongs in the cauldron."];
  if (has(s, "cheese")) return ["roof", "give cheese", "The raven on the roof is hungry. Or try the password in the hall."];
  return ["cell", "take cheese", "A raven might like the food in your cell. Or try the password in the hall."];
}

function respond(rt, words) {
  const s = rt.state;
  const [verb, ...nouns] = words;
  const item = nouns.find((noun) => ITEMS.includes(noun));
  const scenery = Object.keys(rt.level.scenery).find((id) => nouns.includes(id) && rt.level.scenery[id].room === s.room);
  const only = (wanted, text) => (!item || item === wanted ? use(rt, wanted) : refuse(rt, text));
  if (DIRECTIONS.includes(verb)) return go(rt, [verb]);
  if (PASSWORDS.includes(verb)) return say(rt, [verb]);
  switch (verb) {
    case "go":
      return go(rt, nouns);
    case "take":
      return take(rt, nouns, scenery);
    case "look":
      if (!nouns.length || nouns[0] === "around" || nouns[0] === "room") return "You look around.";
      if (item && near(s, item)) return rt.level.items[item].text;
      if (dark(s)) return "It is too dark to see.";
      return scenery ? rt.level.scenery[scenery].text : "You notice nothing special.";
    case "inventory":
      return `You carry: ${carried(s).join(", ") || "nothing"}.`;
    case "open":
      if (item === "book") return use(rt, "book");
      if (s.room === "hall") return s.gate ? "The gate is open. Go south." : refuse(rt, "The gate opens only if you say the password.");
      if (s.room === "cell" && (!nouns.length || nouns.includes("door") || item === "key")) {
        return has(s, "key") ? use(rt, "key") : refuse(rt, "The door is locked. You need to take the key.");
      }
      return refuse(rt, "You can't open that.");
    case "use":
    case "put":
      return item ? use(rt, item) : refuse(rt, "Name something that you carry.");
    case "read":
      return scenery && !item && !dark(s) ? rt.level.scenery[scenery].text : only("book", "Nothing is written on it.");
    case "give":
      return only("cheese", "Nobody wants that.");
    case "wear":
      return only("slippers", "It would not suit you.");
    case "drink":
      return only("potion", "You can't drink that.");
    case "eat":
      return refuse(rt, "You are too nervous to eat. Someone else may be hungry.");
    case "talk":
      return scenery && !dark(s) ? rt.level.scenery[scenery].text : "Nobody answers.";
    case "say":
      return say(rt, nouns);
    case "fly":
      if (s.room !== "roof") return refuse(rt, "The ceiling is in the way.");
      if (!s.floating) return refuse(rt, "It is a long way down, and you are far too heavy to fly.");
      return finish(rt, "sky", "You step onto the wind. The raven leads you home over the forest, as the wizard shakes a tiny fist below.");
    case "help":
      return HELP;
    case "hint":
      return plan(s)[2];
    default:
      return refuse(rt, "I don't understand that. Type 'help' for the commands.");
  }
}

export function start(rt) {
  rt.state.password = rt.pick(PASSWORDS);
}

export function onText(rt, line) {
  const text = line.trim();
  if (!text) return;
  const words = text.toLowerCase().split(/[^a-z0-9]+/).filter((word) => word && !FILLER.includes(word));
  rt.state.last = text.slice(0, 60);
  rt.state.moves += 1;
  rt.state.reply = respond(rt, words.map(canonical));
}

export function panel(rt) {
  const s = rt.state;
  const room = rt.level.rooms[s.room];
  const exits = Object.entries(EXITS[s.room]).map(([way, to]) => `${way} (${to})`);
  const lines = [
    s.last && `> ${s.last}`,
    s.reply,
    dark(s) ? "It is pitch dark. You need a light." : room.text,
    visible(s).length > 0 && `You see: ${visible(s).join(", ")}.`,
    `Exits: ${exits.join(", ")}.`,
  ];
  return { title: room.name, text: lines.filter(Boolean).join("\n") };
}

export function draw(rt, g) {
  const s = rt.state;
  const room = rt.level.rooms[s.room];
  const bob = (phase) => Math.sin(rt.time * 1.5 + phase) * 4;
  g.rect(320, 188, 600, 344, dark(s) ? "#05030c" : rt.colors.surface, { radius: 22, alpha: s.room === "roof" ? 0.35 : 0.92 });
  g.rect(320, 312, 600, 96, rt.colors.cell, { radius: 22, alpha: dark(s) ? 0.2 : 1 });
  g.text(room.name, 320, 48, { size: 28, color: rt.colors.ink });
  g.sprite("hero", 115, (s.floating ? 170 : 215) + bob(4), 110);
  if (dark(s)) g.sprite("👀", 380, 170 + bob(0), 56);
  else {
    g.sprite(room.picture[0], 320, 175 + bob(0), 145);
    g.sprite(room.picture[1], 500, 210 + bob(2), 90);
  }
  visible(s).forEach((item, index, all) => {
    const x = 320 + (index - (all.length - 1) / 2) * 120;
    g.sprite(rt.level.items[item].emoji, x, 298, 46);
    g.text(item, x, 340, { size: 20, color: rt.colors.ink });
  });
  const bag = carried(s);
  for (let index = 0; index < 6; index++) {
    const x = 320 + (index - 2.5) * 66;
    g.rect(x, 400, 56, 56, "#0b0d1899", { radius: 14, stroke: "#ffffff33" });
    if (bag[index]) g.sprite(rt.level.items[bag[index]].emoji, x, 400, 40);
  }
}

export function autoplay(rt) {
  const s = rt.state;
  const [room, command] = plan(s);
  if (room === s.room) return { text: command };
  const next = s.room === "landing" ? room : "landing";
  return { text: `go ${DIRECTIONS.find((way) => EXITS[s.room][way] === next)}` };
}

export function moves(rt) {
  const s = rt.state;
  const lines = Object.keys(EXITS[s.room]).map((way) => `go ${way}`);
  for (const item of visible(s)) lines.push(`take ${item}`);
  if (s.room === "cell" && !s.unlocked) lines.push("unlock door");
  if (near(s, "book") && !s.read) lines.push("read book");
  if (has(s, "slippers") && !s.quiet) lines.push("wear slippers");
  if (s.room === "roof" && has(s, "cheese")) lines.push("give cheese");
  if (s.room === "lab" && has(s, "feather")) lines.push("put feather in cauldron");
  if (has(s, "potion")) lines.push("drink potion");
  if (s.room === "hall" && s.read && !s.gate) lines.push(`say ${s.password}`);
  if (s.room === "roof") lines.push("fly");
  return lines.map((text) => ({ text }));
}

export function hint(rt) {
  const s = rt.state;
  const [room] = plan(s);
  if (room === s.room) return 0;
  return room === "landing" || s.room === "landing" ? 1 : 2;
}
