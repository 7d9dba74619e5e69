// One step of the work, in this process, beside a peer's build of the same step.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cpuMillisecondsOf } from './measure.js';
import { runPython } from './peers/python.js';
import { interleave, type Row, type Settings, type Trial } from './suite.js';

export interface Stage extends Pick<Row, 'label' | 'unit' | 'target'> {
  /** The CPU milliseconds of one run are divided by this, to give the unit. */
  readonly divisor: number;
  readonly input: Float32Array | Uint8Array;
  /** Gives the CPU milliseconds of one run. */
  readonly trial: Trial;
  /** The peer must give the same, or it did other work. */
  readonly result: ArrayLike<number>;
  /** Its script follows peers/stage.py, and gets `args`. */
  readonly peer: { readonly name: string; readonly script: string; readonly args: readonly (string | number)[] };
}

const MOST_DIFFERENCE = 0.01;

/** As peers/stage.py times a peer: warm, and repeated for half a second of CPU time. */
export function warmTrial(work: () => unknown): Trial {
  return async () => {
    work();
    let [runs, milliseconds] = [0, 0];
    for (; milliseconds < 500; runs++) milliseconds += await cpuMillisecondsOf(work);
    return milliseconds / runs;
  };
}

export async function stageRow(stage: Stage, { scratchFolder, repeats }: Settings): Promise<Row> {
  const { label, unit, target, divisor, peer } = stage;
  const [inputPath, resultPath] = [join(scratchFolder, 'input'), join(scratchFolder, 'result')];
  writeFileSync(inputPath, stage.input);
  const { ours, theirs } = await interleave(repeats, {
    ours: async () => (await stage.trial()) / divisor,
    theirs: () => Number(runPython(peer.script, inputPath, resultPath, ...peer.args)) / divisor,
  });
  const difference = relativeDifference(
    stage.result,
    new Float32Array(new Uint8Array(readFileSync(resultPath)).buffer),
  );
  if (!(difference < MOST_DIFFERENCE)) throw new Error(`${label}: ${peer.name}'s result differs by ${difference}.`);
  const agreement = difference === 0 ? '' : ` (results differ by ${difference.toExponential(0)}, relative RMS)`;
  return { label: label + agreement, samples: ours, unit, target, peer: { name: peer.name, samples: theirs } };
}

function relativeDifference(ours: ArrayLike<number>, theirs: Float32Array): number {
  if (ours.length !== theirs.length) throw new Error(`The peer gave ${theirs.length} values, not ${ours.length}.`);
  const apart = theirs.reduce((total, value, at) => total + (value - ours[at]!) ** 2, 0);
  return Math.sqrt(apart / theirs.reduce((total, value) => total + value ** 2, 0));
}
