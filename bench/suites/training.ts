// Training steps beside PyTorch's on the same networks, then whole runs. There is no training over HTTP.
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { defaultNetwork } from '../../src/acoustic/networks.js';
import { patchNetwork } from '../../src/camera/networks.js';
import { sum } from '../../src/core/numbers.js';
import { Random } from '../../src/core/random.js';
import { SOUND_CLASSES } from '../../src/core/sound.js';
import { loadSounds } from '../../src/lab/datasets/sounds.js';
import { sizeOf } from '../../src/nn/graph.js';
import { Graph, mean, mul, train, type Value } from '../../src/nn/index.js';
import { cpuMillisecondsSince, lapwing, library, timed } from '../measure.js';
import { stageRow } from '../stage.js';
import { rowsOf, type Settings, speedTable, type Trial } from '../suite.js';

const NETWORKS = {
  patch: { batchSize: 128, outputs: (graph: Graph): Record<string, Value> => patchNetwork(graph, 'thermal') },
  sound: { batchSize: 63, outputs: (graph: Graph): Record<string, Value> => ({ logits: defaultNetwork(graph) }) },
};
const [WARM_UP_STEPS, TIMED_STEPS] = [3, 15];
const SMALL_STEPS = 3;

/** On noise, with the outputs' mean squares as the loss. Gives the number of weights too. */
function stepsOf({ batchSize, outputs }: (typeof NETWORKS)['patch']): { trial: Trial; result: number[] } {
  const loss = (graph: Graph): Record<string, Value> =>
    Object.fromEntries(Object.entries(outputs(graph)).map(([name, output]) => [name, mean(mul(output, output))]));
  const [graph, random] = [new Graph('training', batchSize), new Random(1)];
  loss(graph);
  const noise = ({ shape }: Value): Float32Array => new Float32Array(sizeOf(shape)).map(() => random.normal(0, 1));
  const batch = Object.fromEntries([...graph.inputs].map(([name, input]) => [name, noise(input)]));
  const trial = async (): Promise<number> => {
    let start = process.cpuUsage();
    const onProgress = ({ step }: { step: number }): void => {
      if (step === WARM_UP_STEPS) start = process.cpuUsage();
    };
    const schedule = { steps: WARM_UP_STEPS + TIMED_STEPS, learningRate: 0.001, weightDecay: 0.05, seed: 1 };
    await train({ ...schedule, loss, batch: () => batch, batchSize, onProgress });
    return cpuMillisecondsSince(start) / TIMED_STEPS;
  };
  return { trial, result: [sum([...graph.weights.values()].map(({ value }) => sizeOf(value.shape)))] };
}

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const { dataFolder, scratchFolder, repeats, scales } = settings;
  const rows = [];
  for (const [name, network] of Object.entries(NETWORKS)) {
    const label = `The ${name} network, batches of ${network.batchSize}`;
    const peer = { name: 'PyTorch', script: 'training.py', args: [name, network.batchSize] };
    const stage = { label, unit: 'ms a step', divisor: 1, input: new Uint8Array(), peer };
    rows.push(await stageRow({ ...stage, ...stepsOf(network) }, settings));
  }
  yield speedTable('Forward, backward, clipping and AdamW', rows);

  const sounds = loadSounds(join(dataFolder, 'halmstad', 'Audio'), { split: 'train' });
  const dataset = join(scratchFolder, 'sounds');
  for (const name of SOUND_CLASSES) {
    const { path } = sounds.find((sound) => sound.class === name)!;
    mkdirSync(join(dataset, name), { recursive: true });
    copyFileSync(path, join(dataset, name, basename(path)));
  }
  const trials: Record<string, Trial> = {};
  let runCount = 0;
  for (const steps of scales.map((scale) => scale * SMALL_STEPS)) {
    const out = (): string => join(scratchFolder, `${runCount++}.onnx`);
    trials[`${steps} steps: command`] = () =>
      timed(lapwing('train', dataset, `--steps=${steps}`, `--out=${out()}`)).cpuMilliseconds / steps;
    trials[`${steps} steps: library`] = () => timed(library('train', dataset, { steps })).cpuMilliseconds / steps;
  }
  yield "Each of the first 53 steps makes all of its batch's examples, and a later one a third. The peer makes none.";
  yield speedTable(
    'Training on three sounds',
    await rowsOf(repeats, trials, { unit: 'ms a step', peer: rows.at(-1)!.peer }),
  );
}
