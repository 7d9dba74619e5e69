// What every sensor's benchmark shares: its settings, repeats and table.
import { setImmediate } from 'node:timers/promises';
import { quantile } from '../src/core/numbers.js';

export interface Settings {
  readonly dataFolder: string;
  /** Removed when the run ends. */
  readonly scratchFolder: string;
  readonly split: string;
  readonly clipCount: number;
  readonly repeats: number;
}

/** Measures one part of Lapwing, and gives the figures as Markdown. */
export type Suite = (settings: Settings) => Promise<string>;

/** Runs the trials in turn, round after round, so that a busy or hot spell falls on all alike. */
export async function interleave<Name extends string>(
  repeats: number,
  trials: Readonly<Record<Name, () => number | Promise<number>>>,
): Promise<Record<Name, number[]>> {
  const names = Object.keys(trials) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
  for (let round = 1; round <= repeats; round++) {
    console.error(`Round ${round} of ${repeats}`);
    for (const name of names) {
      samples[name].push(await trials[name]());
      // Lets Ctrl-C be handled between trials that block.
      await setImmediate();
    }
  }
  return samples;
}

export function median(samples: readonly number[]): number {
  return quantile(samples, 0.5);
}

export function figure(samples: readonly number[], digits: number, unit: string): string {
  const [low, high] = [Math.min(...samples).toFixed(digits), Math.max(...samples).toFixed(digits)];
  return `${median(samples).toFixed(digits)} ${unit}${samples.length > 1 ? ` (${low} to ${high})` : ''}`;
}

export function under(limit: number, unit: string, samples: readonly number[]): string {
  return `under ${limit} ${unit}: ${median(samples) < limit ? 'met' : 'missed'}`;
}

export function markdownTable(heading: readonly string[], rows: readonly (readonly string[])[]): string {
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
