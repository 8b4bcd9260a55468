// Short synthesised sounds, under one switch.

import { recall } from "./remembered.js";

/** A sound that the browser holds back for longer than this is no longer news. */
const LATE_MS = 300;

/** Each sound's parts: a pitch in Hz, a start and a length in seconds, and whether it is noise.
 * @type {Record<string, [pitch: number, start: number, length: number, noise?: true][]>}
 */
const SOUNDS = {
  card: [[2400, 0, 0.12, true]],
  stone: [
    [1800, 0, 0.03, true],
    [420, 0, 0.07],
  ],
  turn: [
    [660, 0, 0.3],
    [880, 0.12, 0.3],
  ],
  win: [
    [523, 0, 0.25],
    [659, 0.12, 0.25],
    [784, 0.24, 0.25],
    [1047, 0.36, 0.6],
  ],
};

/** @type {AudioContext | undefined} */
let audio;

export function speaker() {
  audio ??= new AudioContext();
  audio.resume();
  return audio;
}

export const isSoundOn = () => recall("sound", false);

// Safari lets a page start its sound only during a tap.
addEventListener("click", () => isSoundOn() && speaker(), { capture: true });

/** Plays it, if the player has switched sound on. @param {"card" | "stone" | "turn" | "win"} name */
export async function sound(name) {
  if (!Object.hasOwn(SOUNDS, name)) throw new RangeError(`There is no sound "${name}".`);
  if (!isSoundOn()) return;
  const [context, asked] = [speaker(), performance.now()];
  await context.resume();
  if (performance.now() - asked > LATE_MS) return;
  for (const [frequency, start, length, noise] of SOUNDS[name]) {
    const at = context.currentTime + start;
    const fade = new GainNode(context);
    fade.gain.setValueAtTime(noise ? 0.5 : 0.15, at);
    fade.gain.exponentialRampToValueAtTime(0.001, at + length);
    fade.connect(context.destination);
    const source = noise ? hiss(context, length) : new OscillatorNode(context, { frequency });
    source.connect(new BiquadFilterNode(context, { type: "bandpass", frequency })).connect(fade);
    source.start(at);
    source.stop(at + length);
  }
}

/** @param {AudioContext} context @param {number} seconds */
function hiss(context, seconds) {
  const buffer = context.createBuffer(1, seconds * context.sampleRate, context.sampleRate);
  const samples = buffer.getChannelData(0).map(() => 2 * Math.random() - 1);
  buffer.copyToChannel(samples, 0);
  return new AudioBufferSourceNode(context, { buffer });
}
