/** The 2D adapter. LittleJS owns the canvas, sprites and sound; the shell owns time and input. */
import * as LJS from "littlejsengine";
import { paintBackdrop } from "../../view/backdrop";
import type { Frame, Shape } from "../../view/frame";
import type { Bitmap } from "../../view/pictures";
import { paintVector, type TextBox } from "../../view/vectors";
import type { OpenAdapter } from "../adapter";
import { loop, play } from "./audio";

const MAX_PIXEL_RATIO = 2;

export const open: OpenAdapter = async (stage, game, pictures) => {
  const { screen } = game.gameDefinition;
  const tiles = new Map<Bitmap, LJS.TileInfo>();
  let paint = () => {};

  function paintSprite({ asset, white, x, y, w, h, style }: Shape & { kind: "sprite" }): void {
    const bitmap = pictures.get(asset, white);
    const { canvas, stretches } = bitmap;
    const tile =
      tiles.get(bitmap) ?? LJS.tile(0, LJS.vec2(canvas.width, canvas.height), new LJS.TextureInfo(canvas, false), 0, 0);
    tiles.set(bitmap, tile);
    // A long, thin entity is a row of its emoji.
    const copies = stretches ? 1 : Math.min(64, Math.floor(Math.max(w, h) / Math.min(w, h) + 0.2)) || 1;
    const side = Math.max(w, h) / copies;
    const size = stretches ? LJS.vec2(w + 0.6, h + 0.6) : LJS.vec2(side); // the extra closes seams between tiles
    const along = LJS.vec2(Number(w > h), Number(w <= h)).rotate(-(style.angle ?? 0));
    const tint = LJS.rgb(1, 1, 1, LJS.clamp(style.alpha ?? 1));
    for (let i = 0; i < copies; i++) {
      const at = LJS.vec2(x, y).add(along.scale((i - (copies - 1) / 2) * side));
      LJS.drawTile(at, size, tile, tint, style.angle ?? 0, Boolean(style.flip), undefined, false, true);
    }
  }

  function paintFrame({ backdrop, camera, world, screen: fixed }: Frame, seconds: number): TextBox[] {
    const c = LJS.mainContext;
    const paintAll = (shapes: Shape[]) =>
      shapes.flatMap((shape) => (shape.kind === "sprite" ? paintSprite(shape) : paintVector(c, shape)) ?? []);
    c.save();
    c.imageSmoothingQuality = "medium"; // with mipmaps, so that small sprites do not shimmer
    c.setTransform(c.canvas.width / screen.width, 0, 0, c.canvas.height / screen.height, 0, 0);
    paintBackdrop(c, backdrop, screen, camera.x, seconds, pictures.images.get(backdrop.file ?? ""));
    c.save();
    c.translate(screen.width / 2 - camera.x, screen.height / 2 - camera.y);
    const inWorld = paintAll(world);
    c.restore();
    const onScreen = paintAll(fixed);
    c.restore();
    const still = camera.x === screen.width / 2 && camera.y === screen.height / 2;
    return still ? [...inWorld, ...onScreen] : onScreen;
  }

  LJS.setGLEnable(false); // under software WebGL a frame takes forty times as long
  LJS.setEngineManualStep(true);
  LJS.setTilesPixelated(false);
  LJS.setCanvasPixelated(false);
  LJS.setTouchInputEnable(false);
  LJS.setGamepadsEnable(false);
  LJS.setInputPreventDefault(false);
  await LJS.engineInit(undefined, undefined, undefined, () => paint(), undefined, [], stage);

  return {
    canvas: LJS.mainCanvas,
    render(frame, seconds) {
      let texts: TextBox[] = [];
      LJS.setCanvasPixelRatio(Math.min(MAX_PIXEL_RATIO, devicePixelRatio));
      LJS.setCanvasFixedSize(LJS.vec2(stage.clientWidth || 1, stage.clientHeight || 1));
      paint = () => {
        texts = paintFrame(frame, seconds);
      };
      LJS.engineStep();
      return texts;
    },
    sound: play,
    music: loop,
  };
};
