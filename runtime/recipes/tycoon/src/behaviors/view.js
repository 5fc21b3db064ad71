import { bill, crowd, GO, rent, STALL_X, STEPS, today, worth } from "./game.js";

function drawStall(rt, g) {
  const { state, colors } = rt;
  g.rect(300, 490, 600, 340, colors.cell);
  for (const side of [-1, 1]) g.rect(STALL_X + side * 104, 240, 10, 170, "#8a5a36");
  g.sprite("keeper", STALL_X + 62, 232, 72);
  g.rect(STALL_X, 296, 236, 68, "#b9824f", { radius: 8, stroke: "#8a5a36", lineWidth: 4 });
  for (let i = 0; i < 7; i++) {
    g.rect(STALL_X + (i - 3) * 36, 160, 36, 52, i % 2 ? "#ffffff" : colors.accents[0], { radius: 12 });
  }
  const shown = Math.min(12, Math.ceil((state.stock + (state.phase === "plan" ? state.order : 0)) / 3));
  for (let i = 0; i < shown; i++) g.sprite("product", 252 + (i % 4) * 27, 248 - Math.floor(i / 4) * 21, 32);
  g.rect(STALL_X, 162, 92, 42, colors.surface, { radius: 10, stroke: "#8a5a36", lineWidth: 3 });
  g.text(`$${state.price}`, STALL_X, 162, { size: 30, color: colors.ink });
  for (let i = 0; i < state.recipe; i++) g.sprite("⭐", STALL_X + (i - (state.recipe - 1) / 2) * 38, 116, 34);
  for (let i = 0; i < state.advert; i++) g.sprite("🎈", 478 + i * 34, 240 + Math.sin(rt.time * 2 + i) * 8, 60);
  if (state.money < 0) g.text("In debt! Clear it by the next closing.", 300, 380, { color: "#ffe066" });
  if (state.cooler) g.sprite("🧊", 180, 302, 56);
}

function drawDesk(rt, g) {
  const { state, colors } = rt;
  const write = (text, x, y, size = 22) => g.text(text, x, y, { size, color: colors.ink });
  const figures = (y, pairs) =>
    pairs.forEach(([label, value], i) => {
      write(label, 110 + i * 190, y, 21);
      write(value, 110 + i * 190, y + 32, 30);
    });
  g.rect(300, 48, 584, 82, colors.surface, { radius: 16 });
  g.sprite(today(rt).icon, 52, 48, 62);
  ["Crowd", "Half will pay", "Rent", "Tomorrow"].forEach((label, i) => {
    write(label, [144, 276, 402, 516][i], 28, 20);
  });
  write(`≈ ${crowd(rt)}`, 144, 62, 30);
  write(`$${worth(rt)}`, 276, 62, 30);
  write(`$${rent(rt)}`, 402, 62, 30);
  g.sprite(today(rt, 1).icon, 516, 63, 40);
  g.rect(300, 528, 584, 248, colors.surface, { radius: 16 });
  if (state.phase === "plan") {
    write("Buy stock", 152, 446, 26);
    write("Set the price", 448, 446, 26);
    write(state.stock ? `${state.stock}+${state.order}` : state.order, 152, 500, state.stock ? 32 : 42);
    write(`−$${bill(rt)}`, 152, 540);
    write(`$${state.price}`, 448, 512, 42);
    for (const { x, y, by } of STEPS) {
      g.circle(x, y, 38, colors.accents[3]);
      g.text(by > 0 ? "+" : "−", x, y, { size: 44 });
    }
  } else {
    figures(428, [
      ["Sold", state.sold],
      ["Too pricey", state.refused],
      ["Found none", state.missed],
    ]);
    const last =
      state.phase === "open" ? ["In stock", state.stock] : ["Profit", `$${state.profit}`.replace("$-", "−$")];
    figures(510, [["Takings", `$${state.sold * state.price}`], ["Stock and rent", `−$${bill(rt) + rent(rt)}`], last]);
  }
  if (state.phase === "open") {
    g.bar(GO.x, GO.y, 340, 24, state.stock / (state.stock + state.sold || 1), colors.accents[1]);
    g.sprite("product", GO.x - 196, GO.y, 40);
    return;
  }
  g.rect(GO.x, GO.y, 340, 64, colors.accents[2], { radius: 16 });
  g.text(state.phase === "plan" ? "Open for the day" : "Next day", GO.x, GO.y, { size: 28 });
}

export function draw(rt, g) {
  drawStall(rt, g);
  for (let i = 0; today(rt).wet && i < 40; i++) {
    const [x, y] = [(i * 137) % 600, (rt.time * 500 + i * 71) % 390];
    g.line(x, y, x - 4, y + 18, "#4a7fd0", { lineWidth: 2, alpha: 0.7 });
  }
  drawDesk(rt, g);
}

export function overlay(rt, g) {
  for (const { x, y, mood } of rt.all("customer")) if (mood) g.sprite(mood, x + 6, y - 52, 30);
}
