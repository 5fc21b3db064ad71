/** Measuring what the page really shows. */
import type { App } from "../shell/app";
import { clone } from "../sim/data";
import { compose, type Frame } from "../view/frame";
import type { Moment } from "./tour";

const SAMPLE_WIDTH = 240;
/** The least summed change in red, green and blue that an eye would notice. */
const NOTICEABLE = 36;
/** Once this share of a picture is more than backdrop, later ones need not be measured. */
const PLENTY = 0.01;
const LEAST_TEXT_PIXELS = 7;

export function pose(app: App, { save }: Pick<Moment, "save">): void {
  app.sim.world = clone(save.world);
  app.feel.reset();
  app.show("playing");
}

/** The moment in the thick of play that has the most to see. */
export function busiest({ sim }: App, moments: Moment[]): Moment {
  const weight = ({ save }: Moment) => {
    sim.world = clone(save.world);
    const { world, screen } = compose(sim);
    return [...world, ...screen].reduce((sum, shape) => sum + (shape.kind === "sprite" ? 3 : 1), 0);
  };
  const middle = moments.slice(Math.floor(moments.length * 0.35), Math.ceil(moments.length * 0.85));
  const weights = middle.map(weight);
  return middle[weights.lastIndexOf(Math.max(...weights))] as Moment;
}

/** The canvas as it is, or with a frame drawn on it. */
function pixels(app: App, frame?: Frame): Uint8ClampedArray {
  const { width, height } = app.sim.def.screen;
  const small = new OffscreenCanvas(SAMPLE_WIDTH, Math.round((SAMPLE_WIDTH * height) / width));
  const c = small.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  if (frame) app.adapter.render(frame, 0);
  c.drawImage(app.adapter.canvas, 0, 0, small.width, small.height);
  return c.getImageData(0, 0, small.width, small.height).data;
}

/** The share of pixels that differ. */
function changed(a: Uint8ClampedArray, b: Uint8ClampedArray): number {
  const gap = (i: number) => Math.abs((a[i] as number) - (b[i] as number));
  let count = 0;
  for (let i = 0; i < a.length; i += 4) if (gap(i) + gap(i + 1) + gap(i + 2) > NOTICEABLE) count++;
  return count / (a.length / 4);
}

/** The share of pixels that differ from the one before, which is 0 for a picture of one flat colour. */
const detail = (a: Uint8ClampedArray) =>
  changed(a.subarray(SAMPLE_WIDTH * 4 + 4), a.subarray(0, -SAMPLE_WIDTH * 4 - 4));

/** Parts of the page that run off the screen, or that hide their own content sideways. */
function overflowing(): string[] {
  const parts = [...document.querySelectorAll<HTMLElement>(".readout, .stage, .panel, .choices button, .key")];
  const spills = (part: HTMLElement) => {
    const box = part.getBoundingClientRect();
    const below = !part.closest(".choices") && box.bottom > innerHeight + 1; // choices scroll
    return box.width > 0 && (box.left < -1 || box.right > innerWidth + 1 || below || part.scrollWidth > box.width + 2);
  };
  return parts.filter(spills).map((part) => part.textContent?.slice(0, 60) || part.className);
}

/** How the page is laid out at each moment, which depends on the screen. */
export function fit(app: App, moments: Moment[]) {
  return moments.map((moment) => {
    pose(app, moment);
    const zoom = app.stage.clientWidth / app.sim.def.screen.width;
    const tiny = app.render().filter((text) => text.size * zoom < LEAST_TEXT_PIXELS);
    return { tiny: tiny.map(({ text }) => text), overflowing: overflowing() };
  });
}

/** What the playfield shows at each moment, which is the same on any screen but for its size. */
export function measure(app: App, moments: Moment[]) {
  const { sim } = app;
  const { width, height } = sim.def.screen;
  let first: { picture: Uint8ClampedArray; panel: string } | undefined;
  let content = 0;
  return moments.map((moment) => {
    pose(app, moment);
    const texts = app.render();
    const picture = pixels(app);
    const panel = document.querySelector<HTMLElement>(".panel:not([hidden])")?.textContent ?? "";
    first ??= { picture, panel };
    if (content < PLENTY) {
      content = Math.min(detail(picture), changed(picture, pixels(app, { ...compose(sim), world: [], screen: [] })));
    }

    const player = sim.world.entities[sim.def.player ?? ""]?.[0];
    const at = player && { x: Math.round(player.x), y: Math.round(player.y) };
    // A player that the runtime draws is hidden, so that its shadow or its dot on a map does not count as seeing it.
    // One that a draw hook paints can only be moved away.
    if (player && player.alpha > 0 && (player.asset || sim.typeOf(player.type).render.shape !== "none"))
      player.alpha = 0;
    else if (player) player.x += 5000;

    // Text that is wholly outside is waiting to come in; text across an edge is cut off.
    const across = (from: number, size: number, limit: number) =>
      (from < -3 && from + size > 0) || (from < limit && from + size > limit + 3);
    return {
      content,
      panelText: panel.trim().length,
      change: changed(picture, first.picture) + Number(panel !== first.panel),
      player: at ? { ...at, share: changed(picture, pixels(app, compose(sim))) } : null,
      clipped: texts.filter((t) => across(t.left, t.width, width) || across(t.top, t.height, height)),
    };
  });
}
