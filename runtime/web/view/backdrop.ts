/** Layered backdrops. Later layers are nearer, and slide faster as the camera moves. */
import type { Backdrop } from "../game";
import { mix } from "../sim/random";

interface Place {
  c: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** How far the layer has slid to the left. */
  shift: number;
  seconds: number;
  /** Where the layer meets the sky. */
  horizon: number;
}

const noise = (index: number, salt: number): number => (mix(index, salt) >>> 0) / 4294967296;

function repeat({ width, shift }: Place, gap: number, item: (x: number, index: number) => void): void {
  for (let i = Math.floor(shift / gap) - 1; i * gap - shift < width + gap; i++) item(i * gap - shift, i);
}

function disc(c: CanvasRenderingContext2D, x: number, y: number, radius: number): void {
  c.moveTo(x + radius, y);
  c.arc(x, y, radius, 0, 2 * Math.PI);
}

function ridge(p: Place, gap: number, top: (index: number) => number): void {
  p.c.moveTo(-2 * gap, p.height);
  repeat(p, gap, (x, i) => p.c.lineTo(x, top(i)));
  p.c.lineTo(p.width + 2 * gap, p.height);
}

const LAYERS: Record<string, (p: Place) => void> = {
  stars: (p) => repeat(p, 11, (x, i) => disc(p.c, x, noise(i, 1) * p.height, 0.5 + 1.5 * noise(i, 2) ** 3)),
  sun({ c, width, height }) {
    disc(c, width * 0.78, height * 0.2, 44);
    c.fill();
    c.globalAlpha = 0.2;
    disc(c, width * 0.78, height * 0.2, 64);
  },
  clouds(p) {
    p.c.globalAlpha = 0.6;
    repeat({ ...p, shift: p.shift + p.seconds * 6 }, 250, (x, i) => {
      const [y, r] = [(0.08 + 0.32 * noise(i, 3)) * p.height, 18 + 14 * noise(i, 4)];
      p.c.roundRect(x - 2.4 * r, y, 4.8 * r, 1.2 * r, r);
      disc(p.c, x - 0.7 * r, y + 0.1 * r, r * 0.8);
      disc(p.c, x + 0.5 * r, y, r * 1.1);
    });
  },
  mountains: (p) => ridge(p, 120, (i) => p.horizon - (i & 1 ? 70 + 110 * noise(i, p.horizon) : 30 * noise(i, 5))),
  hills: (p) => ridge(p, 12, (i) => p.horizon - 26 * Math.sin(i / 9 + p.horizon) - 14 * Math.sin(i / 4.3)),
  waves: (p) => ridge(p, 8, (i) => p.horizon + 7 * Math.sin(i / 2.5 + p.seconds * 1.5 + p.horizon)),
  city: (p) => repeat(p, 56, (x, i) => p.c.rect(x, p.horizon - 150 * noise(i, p.horizon), 52, p.height)),
  trees(p) {
    p.c.rect(0, p.horizon + 20, p.width, p.height);
    repeat(p, 46, (x, i) => {
      const tall = 70 + 80 * noise(i, p.horizon);
      p.c.moveTo(x - tall / 3.5, p.horizon + 22);
      p.c.lineTo(x, p.horizon + 20 - tall);
      p.c.lineTo(x + tall / 3.5, p.horizon + 22);
    });
  },
  bubbles(p) {
    p.c.globalAlpha = 0.22;
    repeat(p, 44, (x, i) => {
      const risen = (noise(i, 6) + p.seconds * 0.02 * (0.5 + noise(i, 7))) % 1;
      disc(p.c, x, (1.05 - 1.1 * risen) * p.height, 4 + 16 * noise(i, 8) ** 2);
    });
  },
  grid(p) {
    p.c.globalAlpha = 0.18;
    repeat(p, 50, (x) => p.c.rect(x, 0, 1.5, p.height));
    for (let y = 0; y < p.height; y += 50) p.c.rect(0, y, p.width, 1.5);
  },
  ground: (p) => p.c.rect(0, p.height - 40, p.width, 40),
};

export function paintBackdrop(
  c: CanvasRenderingContext2D,
  { sky, layers }: Backdrop,
  { width, height }: { width: number; height: number },
  cameraX: number,
  seconds: number,
  image?: HTMLImageElement,
): void {
  const gradient = c.createLinearGradient(0, 0, 0, height);
  for (const [index, color] of sky.entries()) gradient.addColorStop(index / Math.max(1, sky.length - 1), color);
  c.fillStyle = gradient;
  c.fillRect(-2, -2, width + 4, height + 4);
  if (image) {
    const cover = Math.max(width / image.width, height / image.height);
    const [w, h] = [image.width * cover, image.height * cover];
    c.drawImage(image, (width - w) / 2, (height - h) / 2, w, h);
  }
  for (const [index, { shape, color }] of layers.entries()) {
    const nearness = (index + 1) / layers.length;
    const horizon = Math.round(height * (0.55 + 0.3 * nearness));
    c.fillStyle = color;
    c.beginPath();
    LAYERS[shape]?.({ c, width, height, shift: cameraX * nearness * 0.4, seconds, horizon });
    c.fill();
    c.globalAlpha = 1;
  }
}
