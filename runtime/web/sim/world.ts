/** The whole state of a game in play: plain data that can be cloned, hashed and restored. */
import type { Entity, Point } from "../api";
import type { Dice } from "./random";

export const TICKS_PER_SECOND = 60;
export const DT = 1 / TICKS_PER_SECOND;

/** "cleared" lasts one tick, between two levels. The last three are final. */
export type Status = "playing" | "cleared" | "won" | "lost" | "ended";

export interface World extends Dice {
  seed: number;
  status: Status;
  message: string;
  ending: string | null;
  winner: number;
  levelIndex: number;
  /** Ticks since this level began. */
  tick: number;
  state: Record<string, unknown>;
  level: Record<string, unknown>;
  /** What standard behaviours remember. */
  memory: Record<string, unknown>;
  entities: Record<string, Entity[]>;
  nextId: number;
  timers: { at: number; name: string; data: unknown }[];
  camera: Point;
  held: string[];
  pressed: string[];
  pointer: Point & { down: boolean; from: Point };
}

export const isOver = (world: World): boolean => world.status !== "playing" && world.status !== "cleared";

/** Something to see or hear. It never feeds back into the world. */
export type Effect =
  | { kind: "sound"; name: string }
  | { kind: "tone"; hertz: number; seconds: number }
  | { kind: "burst"; x: number; y: number; color: string }
  | { kind: "popup"; x: number; y: number; text: string; color: string }
  | { kind: "flash"; id: number }
  | { kind: "shake"; strength: number };
