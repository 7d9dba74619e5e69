// What every benchmark shares: its settings, repeats and table.
import { setImmediate } from 'node:timers/promises';
import { quantile } from '../src/core/numbers.js';

export interface Settings {
  readonly dataFolder: string;
  /** Removed when the suite ends. */
  readonly scratchFolder: string;
  readonly split: string;
  readonly clipCount: number;
  readonly repeats: number;
  /** The sizes of the inputs, as multiples of a suite's small one, from the smallest. */
  readonly scales: readonly number[];
}

/** Measures one part of Lapwing, and gives the figures as blocks of Markdown. */
export type Suite = (settings: Settings) => AsyncGenerator<string>;

export type Trial = () => number | Promise<number>;

export interface Peer {
  readonly name: string;
  /** In the unit of its row. */
  readonly samples: readonly number[];
}

/** One cost: lower is better. */
export interface Row {
  readonly label: string;
  readonly samples: readonly number[];
  readonly unit: string;
  readonly peer?: Peer | undefined;
  readonly target?: { readonly under: number } | { readonly timesAsFast: number } | undefined;
}

/** Runs the trials in turn, round after round, so that a busy or hot spell falls on all alike. */
export async function interleave<Name extends string>(
  repeats: number,
  trials: Readonly<Record<Name, Trial>>,
): Promise<Record<Name, number[]>> {
  const names = Object.keys(trials) as Name[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
  for (let round = 1; round <= repeats; round++) {
    for (const name of names) {
      samples[name].push(await trials[name]());
      // Lets a socket that closed during a blocking trial be noticed.
      await setImmediate();
    }
  }
  return samples;
}

/** A row for each trial, labelled with its name. */
export async function rowsOf(
  repeats: number,
  trials: Readonly<Record<string, Trial>>,
  shared: Omit<Row, 'label' | 'samples'>,
): Promise<Row[]> {
  return Object.entries(await interleave(repeats, trials)).map(([label, samples]) => ({ ...shared, label, samples }));
}

export function median(samples: readonly number[]): number {
  return quantile(samples, 0.5);
}

function short(value: number): string {
  return value < 99.95 ? value.toPrecision(3) : value.toFixed(0);
}

function figure(samples: readonly number[], unit: string): string {
  const range = samples.length > 1 ? ` (${short(Math.min(...samples))} to ${short(Math.max(...samples))})` : '';
  return `${short(median(samples))} ${unit}${range}`;
}

export function speedTable(title: string, rows: readonly Row[]): string {
  const cells = rows.map(({ label, samples, unit, peer, target }) => {
    const ratio = peer && median(peer.samples) / median(samples);
    const verdict =
      target &&
      ('under' in target
        ? `under ${short(target.under)}: ${median(samples) < target.under ? 'met' : '**missed**'}`
        : `${target.timesAsFast}x: ${ratio! >= target.timesAsFast ? 'met' : '**missed**'}`);
    const theirs = peer ? `${peer.name}: ${figure(peer.samples, unit)}` : '';
    return [label, figure(samples, unit), theirs, ratio ? `${short(ratio)}x` : '', verdict ?? ''];
  });
  return markdownTable([title, 'Lapwing', 'Peer', 'Times as fast', 'Target'], cells);
}

export function markdownTable(heading: readonly string[], rows: readonly (readonly string[])[]): string {
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
