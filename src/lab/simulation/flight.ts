// A simulated video: sky, cloud, a tree line and a mast, with things flying across it.
import type { Point } from '../../core/box.js';
import type { CameraClass, CameraSensor } from '../../core/evidence.js';
import type { Frame } from '../../core/frame.js';
import { clamp, sum } from '../../core/numbers.js';
import { Random } from '../../core/random.js';
import type { Label } from '../datasets/recording.js';
import { Canvas } from './canvas.js';
import { drawFlyer, labelBox, project } from './flyers.js';

export interface Flight {
  readonly class: CameraClass;
  readonly spanPixels: number;
  /** How steeply the camera looks up at it, and how far it is turned from side-on. */
  readonly elevationRadians?: number;
  readonly headingRadians?: number;
  /** Where it is in the scene, or `undefined` while it is away or hidden. */
  readonly path: (timeSeconds: number) => Point | undefined;
}

export interface SkyScene {
  readonly width: number;
  readonly height: number;
  readonly frameRateHz: number;
  readonly seconds: number;
  readonly flights: readonly Flight[];
  readonly seed: number;
  /** Thermal unless given. To a colour camera the sky is bright, and what stands against it is dark. */
  readonly sensor?: CameraSensor;
  /** How fast the camera turns to the right. */
  readonly panPixelsPerSecond?: number;
}

export interface SimulatedFrame extends Frame {
  readonly pixels: Uint8Array;
  readonly labels: readonly Label[];
}

const NOISE_LEVELS = 1.2;
const TARGET_LEVELS = 170;

export const DEMO_SCENE: SkyScene = {
  width: 320,
  height: 256,
  frameRateHz: 30,
  seconds: 10,
  seed: 1,
  flights: [
    { class: 'bird', spanPixels: 13, path: (time) => ({ x: 330 - 48 * time, y: 48 + 7 * Math.sin(1.3 * time) }) },
    {
      class: 'drone',
      spanPixels: 14,
      // It comes in from the left, slows to a hover, and climbs.
      path: (time) => ({
        x: 190 - 520 * Math.exp(-time / 2),
        y: 128 + 5 * Math.sin(1.7 * time) - 3 * Math.max(0, time - 6.5) ** 2,
      }),
    },
  ],
};

export function* simulateSky(scene: SkyScene): Generator<SimulatedFrame, void> {
  const { width, height, frameRateHz, seconds, flights, seed, panPixelsPerSecond = 0, sensor = 'thermal' } = scene;
  const random = new Random(seed);
  const landscape = drawLandscape(random, width + Math.ceil(panPixelsPerSecond * seconds) + 2, height);
  const flyers = flights.map((flight) => drawFlyer(random, flight.class, sensor));
  const noise = Float32Array.from({ length: 2 * width * height }, () => random.normal(0, NOISE_LEVELS));
  const targets = new Canvas(width, height);
  for (let index = 0; index < seconds * frameRateHz; index++) {
    const timeSeconds = index / frameRateHz;
    const pan = panPixelsPerSecond * timeSeconds;
    const labels: Label[] = [];
    targets.values.fill(0);
    flights.forEach((flight, track) => {
      const at = flight.path(timeSeconds);
      if (!at) return;
      const { headingRadians = 0.7, elevationRadians = 0.3 } = flight;
      const speedX = ((flight.path(timeSeconds + 0.1) ?? at).x - at.x) / 0.1;
      const centre = { x: at.x - pan, y: at.y };
      const strokes = project(flyers[track]!(timeSeconds), {
        centre,
        spanPixels: flight.spanPixels,
        headingRadians: speedX < 0 ? Math.PI - headingRadians : headingRadians,
        elevationRadians,
        tiltRadians: flight.class === 'drone' ? clamp(-speedX / 200, -0.35, 0.35) : 0,
      });
      for (const stroke of strokes) targets.paint(stroke);
      const inView = centre.x >= 0 && centre.x < width && centre.y >= 0 && centre.y < height;
      if (inView) labels.push({ class: flight.class, box: labelBox(strokes, sensor), track: track + 1 });
    });
    targets.blur(0.2);
    const pixels = new Uint8ClampedArray(width * height);
    const [noiseStart, whole, share] = [random.integer(pixels.length), Math.floor(pan), pan % 1];
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0, from = y * landscape.width + whole; x < width; x++, at++, from++) {
        const behind = (1 - share) * landscape.values[from]! + share * landscape.values[from + 1]!;
        const level = behind + TARGET_LEVELS * targets.values[at]! + noise[noiseStart + at]!;
        pixels[at] = sensor === 'thermal' ? level : 255 - level;
      }
    }
    yield { index, timeSeconds, width, height, pixels: new Uint8Array(pixels.buffer), labels };
  }
}

function drawLandscape(random: Random, width: number, height: number): Canvas {
  const landscape = new Canvas(width, height);
  const waves = Array.from({ length: 10 }, () => ({
    across: random.normal(0, 0.025),
    down: random.normal(0, 0.07),
    phase: random.uniform(0, 7),
  }));
  const horizon = 0.82 * height;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const cloud = Math.max(
        0,
        sum(waves.map(({ across, down, phase }) => Math.sin(across * x + down * y + phase))) - 1,
      );
      landscape.values[y * width + x] =
        y < horizon ? 55 + (25 * y) / horizon + 1.5 * cloud ** 2 : 150 + random.normal(0, 6);
    }
  }
  for (let count = 0; count < 2 * width; count++) {
    const x = random.uniform(0, width);
    const top = horizon - random.uniform(0, 14 + 8 * Math.sin(x / 31));
    landscape.paint({
      from: [x, horizon + 4],
      to: [x + random.normal(0, 2), top],
      radius: random.uniform(0.6, 2.5),
      heat: random.uniform(140, 215),
    });
  }
  const [mastX, mastTop] = [0.85 * width, 0.6 * height];
  landscape.paint({ from: [mastX, horizon], to: [mastX, mastTop], radius: 0.8, heat: 150 });
  landscape.paint({ from: [mastX - 3, mastTop], to: [mastX + 3, mastTop], radius: 1.4, heat: 230 });
  landscape.blur(0.2);
  return landscape;
}
