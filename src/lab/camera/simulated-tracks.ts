// Tracks of simulated flights, for what real footage lacks: drones in straight transit, and near, flapping birds.
import type { TrackerModel } from '../../camera/model.js';
import { CAMERA_CLASSES, type CameraClass } from '../../core/evidence.js';
import { Random } from '../../core/random.js';
import { type Flight, simulateSky } from '../simulation/flight.js';
import { type LabelledTrack, labelledTracks } from './labelled-tracks.js';

const SCENE = { width: 320, height: 256, seconds: 3.5 };
/** Scenes with one large target, which may cross the horizon. */
const SHARE_NEAR = 0.45;
/** How far each class strays from a straight course, in spans. */
const MOST_WANDER: Readonly<Record<CameraClass, number>> = { drone: 1, bird: 1, airplane: 0.02, helicopter: 0.2 };

export async function simulatedTracks(model: TrackerModel, seed: number, scenes: number): Promise<LabelledTrack[]> {
  const tracks: LabelledTrack[] = [];
  for (let scene = 0; scene < scenes; scene++) {
    const random = new Random(seed, scene);
    const flights = random.chance(SHARE_NEAR)
      ? [
          drawFlight(
            random,
            random.pick(['drone', 'drone', 'bird', 'helicopter']),
            random.logUniform(40, 140),
            random.uniform(80, 210),
          ),
        ]
      : random
          .shuffled(CAMERA_CLASSES)
          .map((name, lane) => drawFlight(random, name, random.logUniform(10, 40), 25 + 45 * lane));
    const frames = simulateSky({
      ...SCENE,
      sensor: model.sensor,
      flights,
      frameRateHz: random.pick([9, 15, 25, 30]),
      seed: random.integer(2 ** 31),
    });
    tracks.push(...(await labelledTracks(`simulated ${scene}`, frames, model)));
  }
  return tracks;
}

function drawFlight(random: Random, name: CameraClass, spanPixels: number, laneY: number): Flight {
  const canHover = name === 'drone' || name === 'helicopter';
  const speed = random.pick([1, -1]) * Math.min(120, spanPixels * random.logUniform(canHover ? 0.1 : 1, 8));
  const climb = random.normal(0, 0.05) * speed;
  const wander = random.chance(0.5) ? 0 : Math.min(10, spanPixels * MOST_WANDER[name] * random.uniform());
  const [pace, phase] = [random.uniform(0.5, 2), random.uniform(0, 7)];
  const path: Flight['path'] = (timeSeconds) => ({
    x: SCENE.width / 2 + speed * (timeSeconds - SCENE.seconds / 2) + wander * Math.cos(0.7 * pace * timeSeconds),
    y: laneY + climb * (timeSeconds - SCENE.seconds / 2) + wander * Math.sin(pace * timeSeconds + phase),
  });
  return {
    class: name,
    spanPixels,
    path,
    elevationRadians: Math.abs(random.normal(0, 0.5)),
    headingRadians: random.normal(0, 0.7),
  };
}
