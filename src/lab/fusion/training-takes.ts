// Takes to train the fusion on, and random timelines of them, with sensors dropped, degraded and disagreeing.
import { CAMERA_CLASSES, type Cue, isCamera, SENSORS, type Sensor } from '../../core/evidence.js';
import { Random } from '../../core/random.js';
import { Models } from '../../pipeline/models.js';
import { mixedExample } from '../acoustic/examples.js';
import { readLibrary } from '../acoustic/library.js';
import { RATE_HZ } from '../simulation/sound/synthesis.js';
import { report } from '../training.js';
import type { Footage } from './footage.js';
import { drawHaze } from './haze.js';
import { momentsOf } from './moments.js';
import { Scripts } from './scripts.js';
import { type Part, type Take, type TapingOptions, tapeAll } from './takes.js';

export const RADIO_SCENES = 120;
const SOUNDS_FOR_A_RADIO_SCENE = 10;
const SOUND_SECONDS = 5;
const RADIO_SECONDS = 4;
/** The encoders were trained on these very clips, and must be made to err as they do on new ones. */
const HAZED_SHARE = 0.85;
const CONFUSED_SHARE = 0.25;

export async function trainingTakes(
  { clips, sounds }: Footage,
  { seed, scenes, ...options }: TapingOptions & { readonly seed: number; readonly scenes: number },
): Promise<Take[]> {
  const library = await readLibrary(sounds, RATE_HZ, (done) =>
    report(options, { stage: 'reading sound', done, total: sounds.length }),
  );
  const models = await Models.open({});
  try {
    const scripts = new Scripts(models);
    const seen = clips.map((clip, index) => {
      const random = new Random(seed, 1, index);
      return scripts.clip(clip, random.chance(HAZED_SHARE) ? drawHaze(random) : undefined);
    });
    const heard = Array.from({ length: SOUNDS_FOR_A_RADIO_SCENE * scenes }, (_, index) => {
      const random = new Random(seed, 2, index);
      const windDb = random.chance(0.5) ? random.uniform(-10, 10) : undefined;
      const { class: name, samples } = mixedExample(library, random, SOUND_SECONDS);
      return scripts.sound(`mixture ${seed} ${index}`, name === 'drone', async () => samples, windDb);
    });
    const received = Array.from({ length: scenes }, (_, index) => {
      const snrDb = index < scenes / 2 ? ([-9, 6] as const) : undefined;
      const isBusy = index % 5 === 0;
      return scripts.radio({ split: 'training', seed: seed * scenes + index, seconds: RADIO_SECONDS, snrDb, isBusy });
    });
    return [...(await tapeAll([...seen, ...heard, ...received], options)).values()];
  } finally {
    await models.release();
  }
}

/**
 * Even through haze, a camera hardly ever doubts what it was trained on, and at a new site it does. So in some takes a
 * drone shares its score with the likeliest other class and raises no alarm, and in some a bird does so for a while.
 */
function confused(take: Take, random: Random): Take {
  if (!isCamera(take.sensor) || !random.chance(CONFUSED_SHARE)) return take;
  const fromSeconds = take.holdsDrone || random.chance(0.5) ? 0 : random.uniform(0, take.endSeconds);
  const untilSeconds = take.holdsDrone ? Infinity : fromSeconds + random.logUniform(0.5, 6);
  const droneShare = random.uniform(0.55, 0.9);
  const doubted = ({ scores, ...cue }: Cue): Cue => {
    const other = CAMERA_CLASSES.slice(1).reduce((a, b) => (scores[b]! > scores[a]! ? b : a));
    const both = scores.drone + scores[other]!;
    const drone = both * droneShare * random.uniform(0.9, 1.05);
    return { ...cue, scores: { ...scores, drone, [other]: both - drone } };
  };
  const steps = take.steps.map((step) => {
    const isDuring = step.timeSeconds >= fromSeconds && step.timeSeconds < untilSeconds;
    return isDuring ? { ...step, cues: step.cues.map(doubted), evidence: [] } : step;
  });
  return { ...take, steps };
}

const KEPT_SENSOR_SHARE = 0.65;
/** How often a sensor catches a drone that is there. Otherwise it has something else, or nothing. */
const CATCHING_SHARE = 0.6;
const WIDEST_OFFSET_SECONDS = 4;

export class TimelineDraws {
  private readonly pools: Map<Sensor, Record<'drones' | 'others' | 'lookAlikes', Take[]>>;

  constructor(takes: readonly Take[]) {
    this.pools = new Map(
      SENSORS.map((sensor) => {
        const own = takes.filter((take) => take.sensor === sensor);
        const others = own.filter(({ holdsDrone }) => !holdsDrone);
        const lookAlikes = others.filter(({ steps }) => !momentsOf(steps).next().done);
        return [sensor, { drones: own.filter(({ holdsDrone }) => holdsDrone), others, lookAlikes }];
      }),
    );
  }

  /** `lookAlikeShare` of what is no drone is drawn from the takes that fooled their sensor for a moment. */
  draw(random: Random, lookAlikeShare: number): Part[] {
    const isFlown = random.chance(0.5);
    return [...this.pools.values()].flatMap(({ drones, others, lookAlikes }) => {
      const ordinary = lookAlikes.length > 0 && random.chance(lookAlikeShare) ? lookAlikes : others;
      const pool = isFlown && random.chance(CATCHING_SHARE) ? drones : ordinary;
      if (pool.length === 0 || !random.chance(KEPT_SENSOR_SHARE)) return [];
      return { take: confused(random.pick(pool), random), atSeconds: random.uniform(0, WIDEST_OFFSET_SECONDS) };
    });
  }
}
