// biome-ignore-all lint/suspicious/noExplicitAny: games keep their own fields on state, levels and entities
// Everything below this header is shown to models, word for word, as the reference. Keep it to one line a symbol.

/** Units are pixels and seconds; y grows downward; angles are radians. EVERY x, y IS A CENTRE, never a corner. */
export interface Point {
  x: number;
  y: number;
}

export interface Cell {
  col: number;
  row: number;
}

export interface Square extends Cell, Point {
  index: number; // row * cols + col, for a flat array in the state
}

/** A board's geometry. Ask rt.grid for it each time; do not keep it in the state. */
export interface Grid extends Point {
  cols: number;
  rows: number;
  size: number;
  cells: Square[];
  cell(col: number, row: number): Square | null;
  at(point: Point): Square | null;
  around(cell: Cell, corners?: boolean): Square[];
  flood(from: Cell, joins: (next: Square, previous: Square) => boolean, corners?: boolean): Square[];
}

/** The runtime moves entities by vx, vy, applies their `body`, and draws them. Set any field, or add your own. */
export interface Entity extends Point {
  id: number;
  type: string;
  z: number; // height above the ground, for 3D only
  w: number;
  h: number;
  vx: number; // pixels a second
  vy: number;
  angle: number;
  asset: string | null; // an asset id or an emoji; null draws the shape in `color`
  color: string;
  text: string; // drawn on top, sized to fit
  alpha: number; // 0 hides it
  flip: boolean; // mirrored. Most emoji face left
  life: number; // seconds until it is removed; 0 is for ever
  alive: boolean; // false once removed
  grounded: boolean; // standing on a solid, or on a "stop" bottom edge
  wall: number; // -1 or 1 while blocked on that side, else 0
  [own: string]: any; // its type's `data`; col and row if it came from the map
}

export interface Rt {
  state: any; // ALL game data lives here or on entities. Plain data only. Reset each level, but for `carry`
  readonly config: Record<string, number>; // reading a key that it lacks throws
  level: any; // this scene's `data`, plus index (from 0), count, name, map (rows), width, height (of the world)
  readonly time: number; // since this level began
  readonly width: number; // of the screen
  readonly height: number;
  readonly colors: { surface: string; cell: string; ink: string; accents: string[] }; // suit the backdrop: a board, its cells, text on those, 6 bright ones
  camera: Point; // centre of the view. It follows the player by itself when the map is larger than the screen
  readonly pointer: Point & { down: boolean; from: Point }; // mouse or finger, in the world; `from` is where it went down

  held(control: string): boolean;
  pressed(control: string): boolean; // on this tick only
  axis(negative: string, positive: string): number; // -1, 0 or 1

  spawn(type: string, fields?: Partial<Entity>): Entity;
  remove(entity: Entity): void;
  all(type: string): Entity[];
  one(type: string): Entity | undefined;
  at(x: number, y: number, type?: string): Entity | undefined; // the top one under a point
  nearest(to: Point, ...types: string[]): Entity | undefined;
  hits(typeA: string, typeB: string): [Entity, Entity][]; // pairs touching now
  overlaps(a: Entity, b: Entity): boolean;

  every(seconds: number): boolean; // true on the last tick of each period
  after(seconds: number, name: string, data?: any): void; // calls onTimer later

  random(min?: number, max?: number): number; // seeded, as is Math.random. Default 0 to 1
  int(min: number, max: number): number; // both included
  pick<T>(list: T[]): T;
  shuffle<T>(list: T[]): T[]; // in place, and returns it
  clamp(value: number, min: number, max: number): number;
  distance(a: Point, b: Point): number;
  inside(point: Point, box: Point & { w: number; h: number }): boolean;
  way(from: Point, to: Point): "left" | "right" | "up" | "down"; // of a swipe, or of a step between squares
  multiplier(streak: number, per: number, most?: number): number; // 1, and 1 more for each `per` in a row
  price(ware: { cost: number; growth?: number }, owned: number): number; // of the next one, as the shop charges
  compact(value: number): string; // 12345678 as "12.3M"

  grid(cols: number, rows: number, size: number, centre?: Point): Grid; // centred on the screen by default
  /** The best move for the side to play. `moves` is empty once the game is over; `value` is for the side to play. */
  minimax<P, M>(
    position: P,
    depth: number,
    rules: { moves(p: P): M[]; after(p: P, move: M): P; value(p: P): number },
  ): M | undefined;
  cell(col: number, row: number): Point; // a map cell's centre. A map smaller than the screen is centred
  cellAt(x: number, y: number): Cell;
  /** Shortest 4-way path through open cells, without `from`; null if none. `open` must be false off the board. */
  route(
    from: Cell,
    goal: (col: number, row: number) => boolean,
    open: (col: number, row: number) => boolean,
  ): Cell[] | null;

  win(message?: string, seat?: number): void; // clears this level, if rules.win is "code". Give the seat in a two-player game
  lose(message?: string): void; // ends the game: a loss, a draw, or the end of a round played for score
  end(ending: string, message?: string): void; // one of rules.endings

  sound(name: string): void; // coin hit jump shoot explode click powerup wrong win lose
  tone(hertz: number, seconds?: number): void;
  burst(x: number, y: number, colorOrEffect?: string): void; // particles; an effect asset's id adds its sound
  popup(x: number, y: number, text: string | number, color?: string): void; // floating text
  flash(entity: Entity): void; // for a hit
  shake(strength?: number): void; // 0 to 1
}

export interface Style {
  alpha?: number;
  angle?: number;
  radius?: number; // rounded corners
  stroke?: string; // outline colour. Pass null as the fill for an outline alone
  lineWidth?: number;
  flip?: boolean;
}

/** Colours are CSS colours. The backdrop, entities, HUD, title, pause and end screens are drawn for you. */
export interface Graphics {
  rect(x: number, y: number, w: number, h: number, fill: string | null, style?: Style): void;
  circle(x: number, y: number, radius: number, fill: string | null, style?: Style): void;
  line(x1: number, y1: number, x2: number, y2: number, color: string, style?: Style): void;
  poly(points: Point[], fill: string | null, style?: Style): void;
  bar(x: number, y: number, w: number, h: number, share: number, color: string): void; // filled from 0 to 1
  tile(x: number, y: number, size: number, color: string, alpha?: number): void; // a glossy block that fills a cell
  trail(ball: Entity, radius: number, color: string): void; // fades out behind it, longer at speed
  board(grid: Grid): void; // a chequered board in rt.colors
  sprite(assetOrEmoji: string, x: number, y: number, size: number, style?: Style): void;
  /** Default: size 24, white, centred. With `width` it wraps. Keep it 18 or larger; put long text in `panel`. */
  text(text: string | number, x: number, y: number, style?: TextStyle): void;
}

export interface TextStyle extends Style {
  size?: number;
  color?: string;
  align?: "left" | "center" | "right";
  width?: number;
}

/** Text and buttons beside the playfield, laid out for any screen: stories, questions, shops, hands of cards. */
export interface Panel {
  title?: string;
  text?: string; // may be long; "\n" starts a paragraph
  buttons?: { id: string; label: string; icon?: string; disabled?: boolean }[]; // icon: an asset id or an emoji
}

/** What a player can do in one moment. Each field needs a declared control of that kind. */
export interface Input {
  hold?: string | string[]; // ids of "key" controls
  press?: string | string[]; // a fresh press
  tap?: Point; // an entity will do
  drag?: Point & { toX: number; toY: number };
  pointer?: Point & { down?: boolean };
  button?: string;
  text?: string; // a line sent from the text box
  type?: string; // one key: "a" to "z", "0" to "9", " ", "Enter" or "Backspace"
}

/** A behaviour file exports any of these as functions. */
export interface Hooks {
  start?(rt: Rt): void; // each level, after the map and placed entities exist
  update?(rt: Rt, dt: number): void; // 60 times a second, in every kind of game
  onPress?(rt: Rt, control: string): void;
  onTap?(rt: Rt, at: Point): void;
  onDrag?(rt: Rt, from: Point, to: Point): void; // on release (a bot's is instant); while dragging, draw from rt.pointer
  onButton?(rt: Rt, id: string): void;
  onText?(rt: Rt, line: string): void;
  onType?(rt: Rt, key: string): void;
  onTimer?(rt: Rt, name: string, data: any): void;

  // The rest only look: they must change nothing.
  draw?(rt: Rt, g: Graphics): void; // in the world, behind entities
  overlay?(rt: Rt, g: Graphics): void; // on the screen, in front
  panel?(rt: Rt): Panel | null;
  /** Plays to win, seeing all state. Asked 10 times a second; a hold lasts until then, and null waits. With two players it plays both, and `seat` (1 or 2) should win. */
  autoplay?(rt: Rt, seat: number): Input | null;
  moves?(rt: Rt): Input[]; // every sensible move now, good or bad, for games played by tap, drag, text or type
  hint?(rt: Rt): number; // distance from the next bit of progress; smaller is closer
}
