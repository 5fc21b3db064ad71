/** Bitmaps for assets and emoji, drawn once. */
import { type Art, type Game, type Picture, plainEmoji } from "../game";

const SIZE = 192;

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

export class Pictures {
  private readonly bitmaps = new Map<string, Bitmap>();

  constructor(
    private readonly game: Game,
    private readonly art: Art,
  ) {}

  async load(): Promise<void> {
    const decode = async ([emoji, svg]: [string, string]) => {
      const image = new Image();
      image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
      await image.decode();
      const drawn = bitmap(SIZE, SIZE, (c) => c.drawImage(image, 0, 0, SIZE, SIZE));
      this.bitmaps.set(emoji, drawn);
    };
    await Promise.all(Object.entries(this.art).map(decode));
  }

  get(name: string): Bitmap {
    const key = plainEmoji(name);
    const found = this.bitmaps.get(key) ?? this.make(name);
    this.bitmaps.set(key, found);
    return found;
  }

  /** A copy for the page, since one canvas cannot stand in two places. */
  icon(name: string): HTMLCanvasElement {
    const { canvas } = this.get(name);
    const copy = bitmap(canvas.width, canvas.height, (c) => c.drawImage(canvas, 0, 0)).canvas;
    copy.className = "icon";
    return copy;
  }

  private make(name: string): Bitmap {
    const asset = Object.hasOwn(this.game.assets, name) ? this.game.assets[name] : undefined;
    const picture = asset && "palette" in asset ? asset : undefined;
    if (picture?.pixels) return fromPixels(picture.pixels, picture.palette);
    if (picture?.emoji && plainEmoji(picture.emoji) in this.art) return this.get(picture.emoji);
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
