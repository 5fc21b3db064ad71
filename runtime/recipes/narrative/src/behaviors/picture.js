export function start(rt) {
  if (rt.random() < 0.5) Object.assign(rt.level.story, rt.level.twist);
}

export function draw(rt, g) {
  const [main, beside] = rt.level.story[rt.state.at].picture;
  const bob = (phase) => Math.sin(rt.time * 1.5 + phase) * 5;
  g.circle(350, 240, 130, "#ffffff1c");
  g.sprite(main, 350, 240 + bob(0), 170);
  g.sprite(beside, 520, 310 + bob(2), 96);
  g.sprite("hero", 130, 300 + bob(4) / 2, 130);

  const things = Object.entries(rt.level.things);
  for (const [index, [key, emoji]] of things.entries()) {
    const x = rt.width / 2 + (index - (things.length - 1) / 2) * 68;
    g.rect(x, 432, 58, 58, "#0b0d1866", { radius: 14 });
    if (rt.state[key] > 0) g.sprite(emoji, x, 432, 44);
  }
}
