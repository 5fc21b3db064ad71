/** Synthesised sound: named effects, tones and tunes. */
import * as LJS from "littlejsengine";
import type { Music } from "../../game";
import type { Effect } from "../../sim/world";

// ZzFX: volume, randomness, hertz, attack, sustain, release, shape, curve, slide, its change, jump, jump time, repeat, noise
const SOUNDS: Record<string, number[]> = {
  coin: [0.7, 0.04, 990, 0, 0.04, 0.16, 1, 1.4, 0, 0, 490, 0.05],
  hit: [1, 0.1, 180, 0, 0.04, 0.22, 2, 1.6, -5, 0, 0, 0, 0, 1.2],
  jump: [0.5, 0.05, 260, 0.01, 0.04, 0.1, 1, 1, 9],
  shoot: [0.4, 0.1, 720, 0, 0.02, 0.1, 2, 1, -18],
  explode: [1, 0.15, 70, 0.01, 0.12, 0.45, 4, 1.5, -1, 0, 0, 0, 0, 1.8],
  click: [0.5, 0.03, 620, 0, 0.01, 0.05, 1],
  powerup: [0.7, 0, 390, 0.01, 0.2, 0.25, 1, 1, 0, 0, 130, 0.06, 0.06],
  wrong: [0.6, 0, 170, 0.01, 0.14, 0.12, 2, 1, 0, 0, -40, 0.1],
  win: [0.8, 0, 523, 0.02, 0.42, 0.45, 1, 1, 0, 0, 131, 0.12, 0.12],
  lose: [0.8, 0, 330, 0.02, 0.4, 0.5, 1, 1, -0.4, 0, -55, 0.18, 0.18],
};
const SEMITONES = "C D EF G A B";
const RATE = 44100;
const sounds = new Map<string, { sound: LJS.Sound; lastPlayed: number }>();

const note = (hertz: number, seconds: number, volume: number) => [
  volume,
  0,
  hertz,
  0.01,
  seconds * 0.5,
  seconds * 0.5,
  1,
];

export function play(effect: Effect): void {
  if (effect.kind === "tone") LJS.zzfx(...note(effect.hertz, Math.min(3, effect.seconds), 0.7));
  if (effect.kind !== "sound") return;
  const name = Object.hasOwn(SOUNDS, effect.name) ? effect.name : "click";
  const entry = sounds.get(name) ?? { sound: new LJS.Sound(SOUNDS[name]), lastPlayed: 0 };
  sounds.set(name, entry);
  if (performance.now() - entry.lastPlayed < 40) return; // ten coins at once are one chime, not a roar
  entry.lastPlayed = performance.now();
  entry.sound.play();
}

function addVoice(samples: Float32Array, notation: string, step: number, volume: number): void {
  const tokens = notation.split(/ +/);
  for (let i = 0; (i + 0.5) * step * RATE < samples.length; i++) {
    const [, letter, accidental, octave] = tokens[i % tokens.length]?.match(/([A-G])([#b]?)(\d)/) ?? [];
    if (!letter) continue;
    let length = 1;
    while (tokens[(i % tokens.length) + length] === "-") length++;
    const pitch =
      SEMITONES.indexOf(letter) + Number(accidental === "#") - Number(accidental === "b") + 12 * Number(octave);
    const start = Math.round(i * step * RATE);
    const wave: number[] = LJS.zzfxG(...note(440 * 2 ** ((pitch - 57) / 12), length * step, volume));
    for (const [at, sample] of wave.entries()) (samples[(start + at) % samples.length] as number) += sample;
  }
}

const tunes = new Map<Music, Float32Array>();
let playing: { tune: Music; source?: AudioBufferSourceNode } | null = null;

export function loop(tune: Music | null): void {
  if (playing?.tune === tune && playing.source) return;
  playing?.source?.stop();
  playing = null;
  if (!tune) return;
  let samples = tunes.get(tune);
  if (!samples) {
    const step = 30 / tune.tempo;
    samples = new Float32Array(Math.round(tune.melody.split(/ +/).length * step * RATE));
    addVoice(samples, tune.melody, step, 0.22);
    if (tune.bass) addVoice(samples, tune.bass, step, 0.26);
    tunes.set(tune, samples);
  }
  playing = { tune, source: LJS.playSamples([samples], 1, 1, 0, true, RATE) };
}
