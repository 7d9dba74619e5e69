// The default radio recipe, from simulation alone to one model file.
import { join } from 'node:path';
import { isDroneLink, RADIO_KINDS, type RadioKind } from '../../core/radio.js';
import type { Random } from '../../core/random.js';
import {
  exportModel,
  type Graph,
  parseModel,
  readModel,
  softmax,
  softmaxCrossEntropy,
  train,
  type Value,
  type Weights,
} from '../../nn/index.js';
import { burstFeatures, FEATURES, groupFeatures } from '../../radio/features.js';
import { Groups, type GuessedBurst, measure } from '../../radio/groups.js';
import { checkRadioModel, joinRows, RADIO_MODEL_KIND } from '../../radio/model.js';
import { burstNetwork, groupNetwork } from '../../radio/networks.js';
import type { TrainingOptions } from '../training.js';
import { type LabelledBlock, labelledBlocks, trainingScene } from './examples.js';

export interface RadioTrainingOptions extends TrainingOptions {
  /** How many scenes to simulate, which is most of the work. */
  readonly scenes?: number | undefined;
}

/** Rows of features by kind, and within a kind by scene, so that a busy scene weighs no more than a quiet one. */
type Examples = Map<RadioKind, Float32Array[][]>;

const SCENES = 3000;
const STEPS = 15_000;
const BATCH_SIZE = 256;
const MOST_ROWS_PER_SCENE = 60;
/** Blurs the features, so that nothing rests on a finer detail than a real receiver would keep. */
const FEATURE_NOISE = 0.07;
const DOUBT = 0.0005;

/** Returns the bytes of an ONNX file. `steps` counts for each of the two networks. */
export async function trainRadio(options: RadioTrainingOptions = {}): Promise<Uint8Array> {
  const { scenes = SCENES, seed = 1, from } = options;
  const base = from === undefined ? undefined : await readModel(from);
  if (base) checkRadioModel(base, from!);
  const recordings: LabelledBlock[][] = [];
  for (let index = 0; index < scenes; index++) {
    recordings.push(labelledBlocks(trainingScene(seed, index)));
    // Lets a request to stop get through.
    await new Promise(setImmediate);
    options.signal?.throwIfAborted();
    options.onProgress?.({ stage: 'simulating', done: index + 1, total: scenes });
  }
  return trainOnRecordings(recordings, options, base?.weights());
}

async function trainOnRecordings(
  recordings: readonly LabelledBlock[][],
  options: RadioTrainingOptions,
  initial: Weights | undefined,
): Promise<Uint8Array> {
  const { steps = STEPS, seed = 1, threads = 1, checkpointFolder } = options;
  const fit = (name: string, network: (graph: Graph) => Value, examples: Examples): Promise<Weights> =>
    train({
      loss: (graph) => ({ kind: softmaxCrossEntropy(network(graph), graph.input('labels', [RADIO_KINDS.length])) }),
      batch: batches(name, examples),
      batchSize: BATCH_SIZE,
      learningRate: 0.005,
      weightDecay: 0.03,
      steps,
      seed,
      threads,
      initial,
      checkpointPath: checkpointFolder && join(checkpointFolder, `radio-${name}`),
      fingerprint: String(recordings.length),
      onProgress: ({ step, loss }) => {
        options.signal?.throwIfAborted();
        options.onProgress?.({ stage: `${name}s`, done: step, total: steps, loss });
      },
    });
  const metadata = {
    kind: RADIO_MODEL_KIND,
    recipe: 'default',
    classes: RADIO_KINDS,
    preprocessing: FEATURES,
    settings: { scenes: recordings.length, steps, seed },
    trainedOn: [],
  };
  const burstOutputs = (graph: Graph): Record<string, Value> => ({ burstShares: softmax(burstNetwork(graph)) });
  const burstWeights = await fit('burst', burstNetwork, burstExamples(recordings));
  const burstModel = exportModel({ networks: burstOutputs, weights: burstWeights, metadata });
  const groupWeights = await fit(
    'group',
    (graph) => groupNetwork(graph).logits,
    await groupExamples(recordings, burstModel),
  );
  return exportModel({
    networks: (graph) => {
      const { logits, hidden } = groupNetwork(graph);
      // Nothing here reads `groupHidden`. It is part of the stored format, and version 0.2 asks for it.
      return { ...burstOutputs(graph), groupShares: softmax(logits), groupHidden: hidden };
    },
    weights: new Map([...burstWeights, ...groupWeights]),
    metadata,
  });
}

function addScene(examples: Examples, rows: readonly { kind: RadioKind; features: () => number[] }[]): void {
  for (const kind of new Set(rows.map((row) => row.kind))) {
    const ofKind = rows.filter((row) => row.kind === kind);
    const stride = Math.ceil(ofKind.length / MOST_ROWS_PER_SCENE);
    const kept = ofKind.filter((_, index) => index % stride === 0).map((row) => Float32Array.from(row.features()));
    if (!examples.has(kind)) examples.set(kind, []);
    // A scene with many rows counts a few times over, or one stray burst would weigh as much as a whole link.
    for (let count = 0; count * count < kept.length; count++) examples.get(kind)!.push(kept);
  }
}

function burstExamples(recordings: readonly LabelledBlock[][]): Examples {
  const examples: Examples = new Map();
  for (const blocks of recordings) {
    const found = blocks.flatMap(({ bursts }) => bursts);
    const examined = found.filter(({ burst }) => burst.modulation);
    addScene(
      examples,
      examined.map(({ burst, kind }) => ({ kind, features: () => burstFeatures(burst) })),
    );
    // On a long, busy recording, most bursts get no close look.
    const plain = found.filter(({ burst }, index) => !burst.isSteady && (!burst.modulation || index % 3 === 0));
    addScene(
      examples,
      plain.map(({ burst, kind }) => ({ kind, features: () => burstFeatures({ ...burst, modulation: undefined }) })),
    );
  }
  return examples;
}

/** Groups as the detector would form them with this burst network, each called what most of its bursts were. */
async function groupExamples(recordings: readonly LabelledBlock[][], burstModel: Uint8Array): Promise<Examples> {
  const session = await parseModel(burstModel).session(['burstShares']);
  const examples: Examples = new Map();
  const width = RADIO_KINDS.length;
  for (const blocks of recordings) {
    const groups = new Groups<GuessedBurst & { kind: RadioKind }>();
    const rows: Parameters<typeof addScene>[1][number][] = [];
    for (const { bursts, timeSeconds } of blocks.filter((block) => block.bursts.length > 0)) {
      const { burstShares } = await session.run({ burst: joinRows(bursts.map(({ burst }) => burstFeatures(burst))) });
      const members = bursts.map((each, at) => ({
        ...each,
        shares: [...burstShares.subarray(at * width, (at + 1) * width)],
      }));
      for (const group of groups.add(members, timeSeconds)) {
        const countOf = (kind: RadioKind): number => group.members.filter((member) => member.kind === kind).length;
        const kind = RADIO_KINDS.find((each) => 2 * countOf(each) > group.members.length) ?? 'unknown';
        const features = groupFeatures(group, measure(group));
        rows.push({ kind, features: () => features });
      }
    }
    addScene(examples, rows);
  }
  await session.release();
  return examples;
}

function batches(input: string, examples: Examples): (step: number, random: Random) => Record<string, Float32Array> {
  // Kinds are drawn between evenly and as often as they occur, and what is no drone twice as often again.
  const lots = [...examples].flatMap(([kind, scenes]) =>
    new Array<RadioKind>(Math.ceil(Math.sqrt(scenes.length) * (isDroneLink(kind) ? 1 : 2))).fill(kind),
  );
  return (_, random) => {
    const kinds = Array.from({ length: BATCH_SIZE }, () => random.pick(lots));
    const features = joinRows(kinds.map((kind) => random.pick(random.pick(examples.get(kind)!))));
    for (let at = 0; at < features.length; at++) features[at]! += FEATURE_NOISE * random.uniform(-2, 2);
    const labels = new Float32Array(BATCH_SIZE * RADIO_KINDS.length).fill(DOUBT);
    for (const [row, kind] of kinds.entries()) {
      labels[row * RADIO_KINDS.length + RADIO_KINDS.indexOf(kind)] = 1 - DOUBT * (RADIO_KINDS.length - 1);
    }
    return { [input]: features, labels };
  };
}
