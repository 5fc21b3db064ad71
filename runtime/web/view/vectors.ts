/** Shapes and text on a 2D canvas. */
import type { Shape } from "./frame";

export const FONT = `ui-rounded, "Trebuchet MS", system-ui, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif`;

/** Where a text landed, in the units it was drawn in. */
export interface TextBox {
  text: string;
  left: number;
  top: number;
  width: number;
  height: number;
  size: number;
}

type Context = CanvasRenderingContext2D;
const LEADING = 1.25;

function wrapped(c: Context, paragraph: string, width: number): string[] {
  const lines = [""];
  // Han text may break anywhere but before punctuation; other text, at spaces.
  for (const word of paragraph.match(/\p{sc=Han}\p{P}*\s*|[^\s\p{sc=Han}]+\s*/gu) ?? []) {
    const line = lines.at(-1) as string;
    if (line && c.measureText((line + word).trimEnd()).width > width) lines.push(word);
    else lines[lines.length - 1] = line + word;
  }
  return lines.map((line) => line.trimEnd());
}

function isLight(color: string): boolean {
  const [r = 255, g = 255, b = 255] =
    color
      .match(/^#(..)(..)(..)$/)
      ?.slice(1)
      .map((hex) => Number.parseInt(hex, 16)) ?? [];
  return 0.3 * r + 0.59 * g + 0.11 * b > 150;
}

function paintText(c: Context, { text, x, y, fit, style }: Shape & { kind: "text" }): TextBox {
  let size = style.size ?? 24;
  c.font = `bold ${size}px ${FONT}`;
  const lines = text.split("\n").flatMap((line) => (style.width ? wrapped(c, line, style.width) : line));
  let width = Math.max(...lines.map((line) => c.measureText(line).width));
  if (fit && width > fit) {
    size *= fit / width;
    width = fit;
    c.font = `bold ${size}px ${FONT}`;
  }
  const align = style.align ?? "center";
  Object.assign(c, { textAlign: align, textBaseline: "middle", fillStyle: style.color ?? "#ffffff" });
  // A dark rim keeps light text readable on any backdrop.
  const rim = style.stroke ?? (isLight(String(c.fillStyle)) ? "#10132499" : null);
  Object.assign(c, { strokeStyle: rim, lineWidth: size / 7 });
  for (const [index, line] of lines.entries()) {
    const down = (index - (lines.length - 1) / 2) * size * LEADING + size * 0.05;
    if (rim) c.strokeText(line, 0, down);
    c.fillText(line, 0, down);
  }
  const height = size * (1 + (lines.length - 1) * LEADING);
  const left = x - (align === "left" ? 0 : align === "right" ? width : width / 2);
  return { text, left, top: y - height / 2, width, height, size };
}

export function paintVector(c: Context, shape: Exclude<Shape, { kind: "sprite" }>): TextBox | undefined {
  const { style } = shape;
  c.save();
  c.translate(shape.x, shape.y);
  if (style.angle) c.rotate(style.angle);
  c.globalAlpha = Math.max(0, Math.min(1, style.alpha ?? 1));
  c.lineCap = c.lineJoin = "round";
  const box = shape.kind === "text" ? paintText(c, shape) : undefined;
  if (shape.kind !== "text") {
    c.beginPath();
    if (shape.kind === "path") {
      for (const { x, y } of shape.points) c.lineTo(x, y);
      if (shape.closed) c.closePath();
    } else if (shape.kind === "oval") c.ellipse(0, 0, Math.abs(shape.w) / 2, Math.abs(shape.h) / 2, 0, 0, 2 * Math.PI);
    else c.roundRect(-shape.w / 2, -shape.h / 2, shape.w, shape.h, Math.max(0, style.radius ?? 0));
    if (shape.fill) {
      c.fillStyle = shape.fill;
      c.fill();
    }
    if (shape.kind !== "path" && shape.shaded) {
      const light = c.createLinearGradient(0, -shape.h / 2, 0, shape.h / 2);
      light.addColorStop(0, "#ffffff48");
      light.addColorStop(0.45, "#ffffff00");
      light.addColorStop(1, "#00000030");
      c.fillStyle = light;
      c.fill();
    }
    if (style.stroke) {
      Object.assign(c, { strokeStyle: style.stroke, lineWidth: style.lineWidth ?? 3 });
      c.stroke();
    }
  }
  c.restore();
  return box;
}
