// Scores the radio detector on simulated scenes whose parameters lie outside the training draws.
import type { DroneEvidence } from '../../core/evidence.js';
import { DRONE_LINKS, type DroneLink } from '../../core/radio.js';
import { Random } from '../../core/random.js';
import { IncidentEngine } from '../../fusion/incidents.js';
import { RadioDetector } from '../../radio/detector.js';
import { loadRadioModel, type RadioModel } from '../../radio/model.js';
import { RADIO_KIND_NAMES } from '../../radio/wording.js';
import { type BandName, drawScene, type RadioScene, simulateRadio, type TrueBurst } from '../simulation/radio/index.js';
import type { TrainingProgress } from '../training.js';

export interface RadioEvaluationOptions {
  readonly model?: string | undefined;
  readonly seed?: number | undefined;
  readonly snrsDb?: readonly number[] | undefined;
  /** Scenes for each kind of link at each SNR. */
  readonly trials?: number | undefined;
  readonly droneFreeSeconds?: number | undefined;
  readonly onProgress?: ((progress: TrainingProgress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface RadioDetectionRate {
  readonly kind: DroneLink;
  readonly snrDb: number;
  readonly trials: number;
  /** Scenes that raised an incident, and those among them in which it was first called by the right name. */
  readonly detected: number;
  readonly named: number;
  /** Missed scenes in which a stronger signal lay over at least three quarters of the drone's bursts. */
  readonly drowned: number;
  readonly medianAlertSeconds: number | undefined;
}

export interface RadioEvaluation {
  readonly detection: readonly RadioDetectionRate[];
  readonly droneFree: readonly { readonly rateHz: number; readonly seconds: number; readonly scenes: number }[];
  /** One reason for each incident in the drone-free scenes. */
  readonly falseIncidents: readonly string[];
}

const SNRS_DB = [-15, -10, -5, 0, 5, 10, 15];
/** A drone must be found within this time, in which DroneID is sent about eight times. */
export const TRIAL_SECONDS = 5;

/** The drone-free hour. Slow rates cost least and so take most of the time; the fast ones still have most of the samples. */
const DRONE_FREE_MIX: readonly { rateHz: number; share: number; sceneSeconds: number; bands: readonly BandName[] }[] = [
  { rateHz: 2.048e6, share: 0.45, sceneSeconds: 12, bands: ['868 MHz', '915 MHz', '2.4 GHz', '2.4 GHz', 'cellular'] },
  { rateHz: 4e6, share: 0.3, sceneSeconds: 10, bands: ['868 MHz', '915 MHz', '2.4 GHz', '2.4 GHz', 'cellular'] },
  { rateHz: 12e6, share: 0.14, sceneSeconds: 4, bands: ['915 MHz', '2.4 GHz', '2.4 GHz', '5.8 GHz', 'cellular'] },
  {
    rateHz: 21e6,
    share: 0.1,
    sceneSeconds: 3,
    bands: ['915 MHz', '2.4 GHz', '2.4 GHz', '2.4 GHz', '5.8 GHz', 'cellular'],
  },
  { rateHz: 80e6, share: 0.01, sceneSeconds: 1.5, bands: ['2.4 GHz', '2.4 GHz', '5.8 GHz', 'cellular'] },
];

export async function evaluateRadio(options: RadioEvaluationOptions = {}): Promise<RadioEvaluation> {
  const { seed = 1, snrsDb = SNRS_DB, trials = 10, droneFreeSeconds = 3600 } = options;
  const report = async (stage: string, done: number, total: number): Promise<void> => {
    // Lets a request to stop get through.
    await new Promise(setImmediate);
    options.signal?.throwIfAborted();
    options.onProgress?.({ stage, done, total });
  };
  const model = await loadRadioModel(options.model);
  try {
    const detection: RadioDetectionRate[] = [];
    for (const kind of trials > 0 ? DRONE_LINKS : []) {
      for (const snrDb of snrsDb) {
        const alerts: { seconds: number; isNamed: boolean }[] = [];
        let drowned = 0;
        for (let trial = 0; trial < trials; trial++) {
          const truth: TrueBurst[] = [];
          const alert = await firstAlert(model, trialScene(seed, kind, snrDb, trial), truth);
          if (alert)
            alerts.push({ seconds: alert.seconds, isNamed: alert.description.startsWith(RADIO_KIND_NAMES[kind]) });
          else if (coveredShare(truth) >= 0.75) drowned++;
          await report('drones', detection.length * trials + trial + 1, DRONE_LINKS.length * snrsDb.length * trials);
        }
        const medianAlertSeconds = alerts.sort((a, b) => a.seconds - b.seconds)[alerts.length >> 1]?.seconds;
        const named = alerts.filter(({ isNamed }) => isNamed).length;
        detection.push({ kind, snrDb, trials, detected: alerts.length, named, drowned, medianAlertSeconds });
      }
    }
    const scenes = droneFreeScenes(seed, droneFreeSeconds);
    const falseIncidents: string[] = [];
    for (const [index, scene] of scenes.entries()) {
      const engine = new IncidentEngine();
      const incidents = [];
      for await (const { seconds, evidence } of stepsOf(model, scene))
        incidents.push(...engine.advance(seconds, evidence));
      falseIncidents.push(...[...incidents, ...engine.finish()].map(({ reasons }) => `scene ${index}, ${reasons[0]}`));
      await report('drone-free', index + 1, scenes.length);
    }
    const droneFree = DRONE_FREE_MIX.map(({ rateHz, share }) => {
      return {
        rateHz,
        seconds: share * droneFreeSeconds,
        scenes: scenes.filter((scene) => scene.rateHz === rateHz).length,
      };
    });
    return { detection, droneFree, falseIncidents };
  } finally {
    await model.release();
  }
}

/** The same scene at every SNR, so that the curve shows the SNR alone. */
export function trialScene(seed: number, kind: DroneLink, snrDb: number, trial: number): RadioScene {
  const sceneSeed = new Random(seed, DRONE_LINKS.indexOf(kind), trial).integer(2 ** 31);
  return drawScene('held-out', sceneSeed, { seconds: TRIAL_SECONDS, drone: { kind, snrDb } });
}

export function droneFreeScenes(seed: number, totalSeconds: number): RadioScene[] {
  return DRONE_FREE_MIX.flatMap(({ rateHz, share, sceneSeconds, bands }) => {
    const count = Math.ceil((share * totalSeconds) / sceneSeconds);
    return Array.from({ length: count }, (_, index) => {
      const wishes = { seconds: (share * totalSeconds) / count, rateHz, band: bands[index % bands.length] };
      return drawScene('held-out', new Random(seed, rateHz, index).integer(2 ** 31), wishes);
    });
  });
}

interface Step {
  readonly seconds: number;
  readonly evidence: readonly DroneEvidence[];
  readonly truth: readonly TrueBurst[];
}

async function* stepsOf(model: RadioModel, scene: RadioScene): AsyncGenerator<Step> {
  const detector = new RadioDetector(model);
  let last: DroneEvidence[];
  try {
    for (const chunk of simulateRadio(scene)) {
      const { evidence } = await detector.push(chunk);
      yield { seconds: detector.timeSeconds, evidence, truth: chunk.truth };
    }
  } finally {
    // Also when the caller stops early, so that the detector's memory is used again.
    last = (await detector.finish()).evidence;
  }
  yield { seconds: detector.timeSeconds, evidence: last, truth: [] };
}

/** Adds the ground truth up to that time to `truth`. */
async function firstAlert(
  model: RadioModel,
  scene: RadioScene,
  truth: TrueBurst[],
): Promise<{ seconds: number; description: string } | undefined> {
  for await (const step of stepsOf(model, scene)) {
    if (step.evidence.length > 0) return { seconds: step.seconds, description: step.evidence[0]!.description! };
    truth.push(...step.truth);
  }
  return undefined;
}

/** The share of the drone's bursts that have a quarter or more of their area under stronger signals. */
function coveredShare(truth: readonly TrueBurst[]): number {
  const own = truth.filter(({ emitter }) => emitter === 0);
  const sharedArea = (a: TrueBurst, b: TrueBurst): number =>
    Math.max(0, Math.min(a.endSeconds, b.endSeconds) - Math.max(a.startSeconds, b.startSeconds)) *
    Math.max(0, Math.min(a.highOffsetHz, b.highOffsetHz) - Math.max(a.lowOffsetHz, b.lowOffsetHz));
  const isCovered = (burst: TrueBurst): boolean => {
    let area = 0;
    for (const other of truth) if (other.emitter !== 0 && other.snrDb > burst.snrDb) area += sharedArea(burst, other);
    return area >= sharedArea(burst, burst) / 4;
  };
  const sample = own.filter((_, index) => index % Math.ceil(own.length / 100) === 0);
  return sample.filter(isCovered).length / sample.length;
}
