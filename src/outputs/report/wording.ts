import type { Sensor } from '../../core/evidence.js';

/** Puts a time into words. */
export type Clock = (seconds: number) => string;

/** A radio recording shorter than this is timed in milliseconds. */
const BRIEF_SECONDS = 2;

export function nameOf(path: string): string {
  return path === '-' ? 'standard input' : path;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** As a video player shows it, with tenths: 0:04.2 or 1:02:03.0. */
export function clockTime(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  if (tenths < 0) return `-${clockTime(-seconds)}`;
  const hours = Math.floor(tenths / 36_000);
  const minutes = String(Math.floor(tenths / 600) % 60);
  const rest = ((tenths % 600) / 10).toFixed(1).padStart(4, '0');
  return hours > 0 ? `${hours}:${minutes.padStart(2, '0')}:${rest}` : `${minutes}:${rest}`;
}

/** The clock that suits a recording. */
export function clockOf(sensor: Sensor, durationSeconds: number): Clock {
  if (sensor !== 'rf' || durationSeconds >= BRIEF_SECONDS) return clockTime;
  const digits = durationSeconds < 0.001 ? 3 : durationSeconds < 0.01 ? 2 : durationSeconds < 0.1 ? 1 : 0;
  return (seconds) => `${Number((1000 * seconds).toFixed(digits))} ms`;
}

export function clockSpan(
  span: { readonly startSeconds: number; readonly endSeconds: number },
  clock: Clock = clockTime,
): string {
  return `${clock(span.startSeconds)} to ${clock(span.endSeconds)}`;
}

/** A length of time, to three figures. */
export function shortTime(seconds: number): string {
  const [scale, unit] = seconds < 1e-3 ? [1e6, 'µs'] : seconds < 1 ? [1e3, 'ms'] : [1, 's'];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

export function sampleRate(rateHz: number): string {
  return `${Number((rateHz / 1e6).toPrecision(6))} MS/s`;
}
