// The default fusion recipe: cross-attention over the shipped detectors' cues, on constructed timelines.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { SENSORS } from '../../core/evidence.js';
import { Random } from '../../core/random.js';
import { checkFusionModel, FUSION_MODEL_KIND, openFusionModel } from '../../fusion/model.js';
import { fusionNetwork } from '../../fusion/network.js';
import { TOKEN_LAYOUT } from '../../fusion/tokens.js';
import {
  add,
  exportModel,
  type Graph,
  type ModelMetadata,
  mul,
  parseModel,
  readModel,
  sigmoid,
  sigmoidCrossEntropy,
  slice,
  sub,
  train,
  type Value,
  type Weights,
} from '../../nn/index.js';
import { joinRows } from '../../radio/model.js';
import { fingerprintOfJson, fingerprints } from '../datasets/fingerprint.js';
import { report, type TrainingOptions } from '../training.js';
import { type Calibration, fitCalibration, type Outcome, type Peak, peakScores } from './calibration.js';
import type { Footage } from './footage.js';
import { type Moment, momentsOf } from './moments.js';
import { stepsOf, type Take } from './takes.js';
import { RADIO_SCENES, TimelineDraws, trainingTakes } from './training-takes.js';

export interface FusionTrainingOptions extends TrainingOptions {
  /** How many radio scenes to simulate. There are ten mixtures of sound for each. */
  readonly scenes?: number | undefined;
}

interface Example extends Moment {
  readonly isPresent: boolean;
  /** By sensor. */
  readonly holdsDrone: readonly number[];
}

const STEPS = 1500;
const BATCH_SIZE = 128;
const TIMELINES_FOR_A_STEP = 4;
const MOMENTS_FOR_A_TIMELINE = 4;
/** One take in so many is kept for calibration. */
const HELD_OUT_EVERY = 5;
/** A site sees a thousand birds for each drone, so training sees more look-alikes than the recordings hold. */
const LOOK_ALIKE_SHARE = 0.3;
const UNCALIBRATED = { slope: 1, offset: 0 };

/** Returns the bytes of an ONNX file. */
export async function trainFusion(footage: Footage, options: FusionTrainingOptions = {}): Promise<Uint8Array> {
  const { seed = 1, scenes = RADIO_SCENES, from } = options;
  const base = from === undefined ? undefined : await readModel(from);
  if (base) checkFusionModel(base, from!);
  const trainedOn = await fingerprints([...footage.clips, ...footage.sounds]);
  // Takes are kept by name, which does not say what a mixture of sound was made from.
  const data = createHash('sha256').update(JSON.stringify(trainedOn)).digest('hex').slice(0, 12);
  const checkpointFolder = options.checkpointFolder && join(options.checkpointFolder, `takes-${data}`);
  const takes = await trainingTakes(footage, { ...options, checkpointFolder, seed, scenes });
  return trainOnTakes(takes, [...(base?.metadata.trainedOn ?? []), ...trainedOn], options, base?.weights());
}

function partTakes(takes: readonly Take[]): Record<'trained' | 'heldOut', Take[]> {
  const isHeldOut = (index: number): boolean => new Random(index).integer(HELD_OUT_EVERY) === 0;
  return { trained: takes.filter((_, at) => !isHeldOut(at)), heldOut: takes.filter((_, at) => isHeldOut(at)) };
}

export async function trainOnTakes(
  takes: readonly Take[],
  trainedOn: ModelMetadata['trainedOn'],
  options: TrainingOptions,
  initial?: Weights,
): Promise<Uint8Array> {
  const { steps = STEPS, seed = 1, threads = 1, checkpointFolder } = options;
  const { trained, heldOut } = partTakes(takes);
  const examples = examplesOf(new TimelineDraws(trained), steps * TIMELINES_FOR_A_STEP, new Random(seed, 3));
  if (examples.length === 0) throw new InputError('no detector suspects a drone in any of these recordings');
  const weights = await train({
    loss,
    batch(_, random) {
      const drawn = Array.from({ length: BATCH_SIZE }, () => random.pick(examples));
      return {
        tokens: joinRows(drawn.map(({ tokens }) => tokens)),
        mask: joinRows(drawn.map(({ mask }) => mask)),
        isPresent: Float32Array.from(drawn, ({ isPresent }) => Number(isPresent)),
        holdsDrone: joinRows(drawn.map(({ holdsDrone }) => holdsDrone)),
        isAsked: joinRows(drawn.map(({ suspicious }) => SENSORS.map((sensor) => Number(suspicious.includes(sensor))))),
      };
    },
    batchSize: BATCH_SIZE,
    learningRate: 0.004,
    weightDecay: 0.1,
    steps,
    seed,
    threads,
    initial,
    checkpointPath: checkpointFolder && join(checkpointFolder, 'attention'),
    fingerprint: fingerprintOfJson([trainedOn, takes.length]),
    onProgress: ({ step, loss }) => report(options, { stage: 'attention', done: step, total: steps, loss }),
  });
  const exported = (calibration: Record<'alarms' | 'suspicions', Calibration>): Uint8Array =>
    exportModel({
      networks(graph) {
        const { present, bySensor, isAlarming } = fusionNetwork(graph);
        const scaled = ({ slope, offset }: Calibration): Value => add(mul(present, slope), offset);
        const [alarm, suspicion] = [scaled(calibration.alarms), scaled(calibration.suspicions)];
        return {
          score: sigmoid(add(suspicion, mul(isAlarming, sub(alarm, suspicion)))),
          sensorScores: sigmoid(bySensor),
        };
      },
      weights,
      metadata: {
        kind: FUSION_MODEL_KIND,
        recipe: 'default',
        classes: ['present'],
        preprocessing: TOKEN_LAYOUT,
        settings: { takes: takes.length, steps, seed, calibration },
        trainedOn,
      },
    });
  const raw = exported({ alarms: UNCALIBRATED, suspicions: UNCALIBRATED });
  const outcomes = await heldOutOutcomes(raw, new TimelineDraws(heldOut), steps);
  // The highest of many scores overstates a mere suspicion far more than an alarm.
  const fitted = (isAlarming: boolean): Calibration =>
    fitCalibration(outcomes.filter((each) => each.isAlarming === isAlarming));
  return exported({ alarms: fitted(true), suspicions: fitted(false) });
}

function loss(graph: Graph): Record<string, Value> {
  const { present, bySensor } = fusionNetwork(graph);
  const [holdsDrone, isAsked] = [graph.input('holdsDrone', [SENSORS.length]), graph.input('isAsked', [SENSORS.length])];
  const terms = SENSORS.map((sensor, at) => {
    const own = (all: Value): Value => slice(all, 1, at, at + 1);
    return [sensor, mul(sigmoidCrossEntropy(own(bySensor), own(holdsDrone), own(isAsked)), 1 / SENSORS.length)];
  });
  return { present: sigmoidCrossEntropy(present, graph.input('isPresent', [])), ...Object.fromEntries(terms) };
}

function examplesOf(draws: TimelineDraws, timelineCount: number, random: Random): Example[] {
  return Array.from({ length: timelineCount }, () => {
    const parts = draws.draw(random, LOOK_ALIKE_SHARE);
    const holdsDrone = SENSORS.map((sensor) =>
      Number(parts.some(({ take }) => take.sensor === sensor && take.holdsDrone)),
    );
    const moments = random.shuffled([...momentsOf(stepsOf(parts))]).slice(0, MOMENTS_FOR_A_TIMELINE);
    return moments.map((moment) => ({
      ...moment,
      holdsDrone,
      // A drone that no sensor suspects at this moment is no reason to trust one that suspects a bird.
      isPresent: moment.suspicious.some((sensor) => holdsDrone[SENSORS.indexOf(sensor)]),
    }));
  }).flat();
}

async function heldOutOutcomes(bytes: Uint8Array, draws: TimelineDraws, count: number): Promise<(Outcome & Peak)[]> {
  const model = await openFusionModel(parseModel(bytes), 'the new model');
  const random = new Random(4);
  const outcomes: (Outcome & Peak)[] = [];
  try {
    for (let drawn = 0; drawn < count; drawn++) {
      const parts = draws.draw(random, 0);
      const isDrone = parts.some(({ take }) => take.holdsDrone);
      for (const peak of await peakScores(model, stepsOf(parts))) outcomes.push({ ...peak, isDrone });
    }
  } finally {
    await model.release();
  }
  return outcomes;
}
