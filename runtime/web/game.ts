/** game.json as the build hands it over, with every default filled in. contracts/ is its definition. */

export type Amount = number | string;
export type Condition = [string, string, unknown?];

export interface EntityType {
  width: Amount;
  height: Amount;
  transform: { x: Amount; y: Amount; z: Amount } | null;
  render: { asset: string | null; shape: "box" | "circle" | "none"; color: string; layer: number; ease: boolean };
  collider: { shape: "box" | "circle"; scale: number; solid: boolean; oneWay: boolean };
  body: { gravity: Amount; drag: Amount; bounce: Amount; edges: "none" | "stop" | "bounce" | "wrap" | "remove" } | null;
  data: Record<string, unknown>;
}

export type ControlKind = "key" | "tap" | "drag" | "pointer" | "button" | "text" | "type";

export interface Control {
  kind: ControlKind;
  label: string;
  keys: string[];
  seat: number;
}

export interface Given {
  level: number;
  clear: string[];
  spawn: Record<string, unknown>[];
  set: Record<string, unknown>;
  touch: [string, string] | null;
}

export interface Rules {
  goal: string;
  progress: string;
  win: Condition | "code" | null;
  lose: Condition | "code" | null;
  endings: Record<string, string>;
  milestone: Condition | null;
  endgame: Given | null;
}

export interface Scene {
  name: string;
  backdrop: string | null;
  music: string | null;
  map: string[];
  data: Record<string, unknown>;
}

export interface Definition {
  title: string;
  language: string;
  howToPlay: string;
  screen: { width: number; height: number };
  player: string | null;
  state: Record<string, unknown>;
  carry: string[];
  entities: Record<string, EntityType>;
  tileSize: number;
  legend: Record<string, string | string[]>;
  behaviors: { id: string; use: string | null; params: Record<string, unknown> }[];
  controls: Record<string, Control>;
  hud: { label: string; value: string; of: Amount | null; icon: string | null }[];
  rules: Rules;
  scenes: Scene[];
  seeds: number[];
}

export interface Picture {
  kind: "sprite" | "character" | "ui";
  file: string | null;
  emoji: string | null;
  pixels: string[] | null;
  palette: Record<string, string>;
  color: string;
}

export interface Backdrop {
  kind: "scene";
  file: string | null;
  palette: { surface: string; cell: string; ink: string; accents: string[] };
  sky: string[];
  layers: { shape: string; color: string }[];
}

export interface Music {
  kind: "music";
  tempo: number;
  melody: string;
  bass: string | null;
}

export type Asset = Picture | Backdrop | Music | { kind: "effect"; sound: string; color: string };

export interface Game {
  profile: { archetype: string; tickModel: string; goalKind: string; chance: boolean; players: number };
  gameDefinition: Definition;
  assets: Record<string, Asset>;
  config: Record<string, { value: number }>;
}

/** Data URLs, by the path of an image file or by an emoji without variation selectors. */
export type Art = Record<string, string>;

export const plainEmoji = (text: string): string => text.replaceAll("\ufe0f", "");
