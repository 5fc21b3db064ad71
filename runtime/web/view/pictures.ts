/** Bitmaps for assets and emoji, drawn once. */
import { type Art, type Game, type Picture, plainEmoji } from "../game";

const SIZE = 256;
const MARGIN = 8;
const RIM = 3;
const ICON = 56;
const RIM_OFFSETS = [
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
] as const;

export interface Bitmap {
  canvas: HTMLCanvasElement;
  /** A pixel grid stretches to fill its entity. An emoji keeps its proportions. */
  stretches: boolean;
}

function bitmap(
  width: number,
  height: number,
  paint: (c: CanvasRenderingContext2D) => void,
  stretches = false,
): Bitmap {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  paint(canvas.getContext("2d") as CanvasRenderingContext2D);
  return { canvas, stretches };
}

function fromPixels(rows: string[], palette: Picture["palette"]): Bitmap {
  const columns = Math.max(...rows.map((row) => [...row].length));
  const dot = Math.ceil(SIZE / 2 / Math.max(columns, rows.length));
  const paint = (c: CanvasRenderingContext2D) => {
    for (const [y, row] of rows.entries()) {
      for (const [x, char] of [...row].entries()) {
        c.fillStyle = palette[char] ?? "transparent";
        c.fillRect(x * dot, y * dot, dot, dot);
      }
    }
  };
  return bitmap(columns * dot, rows.length * dot, paint, true);
}

/** A thin white rim, as on a sticker, over a soft shadow, keeps a sprite clear on any backdrop. */
function fromImage(image: HTMLImageElement): Bitmap {
  const scale = (SIZE - 2 * MARGIN) / Math.max(image.width, image.height);
  const [w, h] = [image.width * scale, image.height * scale];
  const bare = bitmap(SIZE, SIZE, (c) => c.drawImage(image, (SIZE - w) / 2, (SIZE - h) / 2, w, h));
  const white = silhouette(bare).canvas;
  return bitmap(SIZE, SIZE, (c) => {
    c.save();
    Object.assign(c, { shadowColor: "#00000080", shadowBlur: MARGIN }).drawImage(white, 0, RIM);
    c.restore();
    for (const [dx, dy] of RIM_OFFSETS) c.drawImage(white, dx * RIM, dy * RIM);
    c.drawImage(bare.canvas, 0, 0);
  });
}

function silhouette({ canvas, stretches }: Bitmap): Bitmap {
  const paint = (c: CanvasRenderingContext2D) => {
    c.drawImage(canvas, 0, 0);
    Object.assign(c, { globalCompositeOperation: "source-in", fillStyle: "#fff" }).fillRect(
      0,
      0,
      canvas.width,
      canvas.height,
    );
  };
  return bitmap(canvas.width, canvas.height, paint, stretches);
}

export class Pictures {
  readonly images = new Map<string, HTMLImageElement>();
  private readonly bitmaps = new Map<string, Bitmap>();

  constructor(
    private readonly game: Game,
    private readonly art: Art,
  ) {}

  async load(): Promise<void> {
    const decode = async ([name, url]: [string, string]) => {
      const image = Object.assign(new Image(), { src: url });
      await image.decode().catch(() => {
        throw new Error(`${name} is not an image that a browser can show.`);
      });
      this.images.set(name, image);
    };
    await Promise.all(Object.entries(this.art).map(decode));
  }

  /** With `white`, its silhouette. */
  get(name: string, white = false): Bitmap {
    const key = white ? `white ${name}` : name;
    const found = this.bitmaps.get(key) ?? (white ? silhouette(this.get(name)) : this.make(name));
    this.bitmaps.set(key, found);
    return found;
  }

  /** A copy for the page, since one canvas cannot stand in two places. */
  icon(name: string, size = ICON): HTMLCanvasElement {
    const { canvas } = this.get(name);
    const [w, h] = [size, Math.max(1, Math.round((size * canvas.height) / canvas.width))];
    const copy = bitmap(w, h, (c) =>
      Object.assign(c, { imageSmoothingQuality: "high" }).drawImage(canvas, 0, 0, w, h),
    ).canvas;
    copy.className = "icon";
    return copy;
  }

  private make(name: string): Bitmap {
    const asset = Object.hasOwn(this.game.assets, name) ? this.game.assets[name] : undefined;
    const picture = asset && "emoji" in asset ? asset : undefined;
    if (picture?.pixels && !picture.file) return fromPixels(picture.pixels, picture.palette);
    const image = this.images.get(picture?.file ?? plainEmoji(picture?.emoji ?? name));
    if (image) return fromImage(image);
    return bitmap(SIZE, SIZE, (c) => {
      c.fillStyle = picture?.color ?? "#fff";
      if (asset) {
        c.arc(SIZE / 2, SIZE / 2, SIZE / 2, 0, 2 * Math.PI);
        c.fill();
      } else {
        // A symbol that the built-in set lacks comes from the player's own fonts.
        Object.assign(c, { font: `${SIZE * 0.8}px sans-serif`, textAlign: "center", textBaseline: "middle" });
        c.fillText(name, SIZE / 2, SIZE * 0.54, SIZE);
      }
    });
  }
}
