// Sounds are made here and looped by the audio thread, so a hidden tab's slowed timers cannot break them up.
import { Observable } from '../station/observable.js';

const NOTE_SECONDS = 0.22;
const FADE_SECONDS = 0.01;
const REST = 0;

const context = new AudioContext();
const ALARM = tune([988, 740, 988, 740, 988, 740, REST, REST], 0.6);
const BLIND = tune([440, REST, 330, 330], 0.4);

/** A browser keeps a page silent until someone has clicked it or pressed a key. */
export const isSoundAllowed = new Observable(context.state === 'running');
context.onstatechange = (): void => isSoundAllowed.set(context.state === 'running');
for (const gesture of ['click', 'keydown']) window.addEventListener(gesture, () => context.resume(), true);

/** Returns the way to stop. */
export function startAlarm(): () => void {
  const player = play(ALARM, true);
  return (): void => player.stop();
}

export function testAlarm(): void {
  play(ALARM, false);
}

export function soundBlind(): void {
  // Otherwise it would wait, and play at the next click.
  if (isSoundAllowed.value) play(BLIND, false);
}

function play(buffer: AudioBuffer, loop: boolean): AudioBufferSourceNode {
  const player = new AudioBufferSourceNode(context, { buffer, loop });
  player.connect(context.destination);
  player.start();
  return player;
}

function tune(notesHz: readonly number[], loudness: number): AudioBuffer {
  const { sampleRate } = context;
  const noteLength = Math.round(NOTE_SECONDS * sampleRate);
  const samples = Float32Array.from({ length: noteLength * notesHz.length }, (_, index) => {
    const seconds = (index % noteLength) / sampleRate;
    const phase = 2 * Math.PI * notesHz[Math.floor(index / noteLength)]! * seconds;
    const fade = Math.min(1, seconds / FADE_SECONDS, (NOTE_SECONDS - seconds) / FADE_SECONDS);
    // The third harmonic carries on a small speaker.
    return loudness * fade * (Math.sin(phase) + Math.sin(3 * phase) / 3);
  });
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.copyToChannel(samples, 0);
  return buffer;
}
