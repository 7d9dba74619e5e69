// How each kind of recording reaches its detector, as it is or degraded.
import type { Frame } from '../../core/frame.js';
import type { IqChunk } from '../../core/iq.js';
import { DRONE_LINKS } from '../../core/radio.js';
import { Random } from '../../core/random.js';
import { runCamera } from '../../pipeline/frames.js';
import type { Models } from '../../pipeline/models.js';
import { radioDetector, runRadio } from '../../pipeline/radio.js';
import type { SensorRun } from '../../pipeline/scene.js';
import { runMicrophone } from '../../pipeline/sound.js';
import type { DetectorSettings } from '../../pipeline/types.js';
import { openVideo } from '../../sources/video.js';
import { drawScene, type RadioScene, type Split, simulateRadio } from '../simulation/radio/index.js';
import { weather } from '../simulation/sound/look-alikes.js';
import { mixIn, RATE_HZ, Synthesiser } from '../simulation/sound/synthesis.js';
import type { Clip } from './footage.js';
import { type Haze, hazed } from './haze.js';
import type { Script } from './takes.js';

export interface RadioWishes {
  readonly split: Split;
  readonly seed: number;
  readonly seconds: number;
  /** The range of the drone link's SNR, if there is one. */
  readonly snrDb?: readonly [number, number] | undefined;
  readonly isBusy?: boolean | undefined;
}

/** Simulating costs as much as detecting, and both grow with the rate. */
const HIGHEST_RATE_HZ = 21e6;
const BUSY_WIFI_COUNT = 3;

export class Scripts {
  constructor(
    private readonly models: Models,
    private readonly settings: DetectorSettings = {},
  ) {}

  clip({ sensor, path, frameRateHz, class: shown }: Clip, haze?: Haze): Script {
    const { models, settings } = this;
    return {
      sensor,
      holdsDrone: shown === 'drone',
      name: JSON.stringify([path, haze]),
      async *run(): SensorRun {
        const frames: AsyncIterable<Frame> = await openVideo(path, { sensor, frameRateHz });
        yield* runCamera(haze ? hazed(frames, haze) : frames, await models.camera(sensor), settings);
      },
    };
  }

  /** `windDb` is simulated wind over the sound's own loudness. */
  sound(name: string, holdsDrone: boolean, read: () => Promise<Float32Array>, windDb?: number): Script {
    const { models, settings } = this;
    return {
      sensor: 'audio',
      holdsDrone,
      name: JSON.stringify([name, windDb]),
      async *run(): SensorRun {
        const samples = await read();
        if (windDb !== undefined) {
          const random = new Random(...Buffer.from(name.slice(-12)));
          mixIn(samples, weather(new Synthesiser(random, samples.length / RATE_HZ)), windDb);
          const peak = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
          for (let at = 0; at < samples.length; at++) samples[at]! /= peak;
        }
        yield* runMicrophone([{ timeSeconds: 0, rateHz: RATE_HZ, samples }], await models.sound(), settings);
      },
    };
  }

  radio(wishes: RadioWishes): Script {
    const { models, settings } = this;
    async function* chunks(): AsyncGenerator<IqChunk, void> {
      yield* simulateRadio(radioScene(wishes));
    }
    return {
      sensor: 'rf',
      holdsDrone: wishes.snrDb !== undefined,
      name: JSON.stringify(wishes),
      async *run(): SensorRun {
        yield* runRadio(chunks(), await radioDetector(await models.radio(), settings));
      },
    };
  }
}

/** The kinds of link come in turn, by the seed. */
function radioScene({ split, seed, seconds, snrDb, isBusy }: RadioWishes): RadioScene {
  const random = new Random(seed, Number(snrDb !== undefined), Number(isBusy));
  const drone = snrDb && { kind: DRONE_LINKS[seed % DRONE_LINKS.length]!, snrDb: random.uniform(...snrDb) };
  for (;;) {
    const scene = drawScene(split, random.integer(2 ** 31), { seconds, drone });
    const wifi = scene.emitters.find(({ kind }) => kind === 'wifi');
    if (scene.rateHz > HIGHEST_RATE_HZ || (isBusy && !wifi)) continue;
    const crowd = Array.from({ length: isBusy ? BUSY_WIFI_COUNT : 0 }, () => ({
      kind: 'wifi' as const,
      snrDb: random.uniform(10, 30),
      frequencyHz: scene.centreHz + random.uniform(-0.5, 0.5) * scene.rateHz,
      seed: random.integer(2 ** 31),
    }));
    return { ...scene, emitters: [...scene.emitters, ...crowd] };
  }
}
