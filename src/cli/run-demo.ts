import { join } from 'node:path';
import { isCamera, SENSORS, type Sensor } from '../core/evidence.js';
import { writeDemoScene } from '../lab/simulation/demo-scene.js';
import type { SiteInput } from '../station/site/schema.js';
import type { DemoFlags } from './demo.js';
import { interruptibly } from './interruption.js';

/** Long enough for one incident to end before the drone comes again. */
const LOOP_SECONDS = 28;
const POSITION = { latitudeDegrees: 56.69, longitudeDegrees: 12.82 };
/** The cameras stand 120 m apart and look at the same piece of sky. */
const AIMS = {
  thermal: { eastDegrees: -0.001, azimuthDegrees: 20 },
  visible: { eastDegrees: 0.001, azimuthDegrees: 340 },
};

export async function runDemo({ out, watch, port }: DemoFlags): Promise<void> {
  const scene = await interruptibly((signal) => {
    console.log('Simulating a drone and a bird, for two cameras, a microphone and a radio.');
    return writeDemoScene(out, watch ? LOOP_SECONDS : undefined, signal);
  });
  if (watch) {
    const sources = sourcesOf(scene);
    const site = { name: 'Simulated site', position: POSITION, data: join(out, 'station'), http: { port }, sources };
    return (await import('./run-station.js')).runStation(site);
  }
  const flags = SENSORS.map((sensor) => `--${sensor} ${scene[sensor]}`);
  console.log(`Running: lapwing detect ${flags.join(' ')} --out ${out}\n`);
  await (await import('./print-detections.js')).printDetections(scene, { out });
}

function sourcesOf(scene: Readonly<Record<Sensor, string>>): SiteInput['sources'] {
  return SENSORS.map((sensor) => {
    const source = { name: sensor, sensor, input: scene[sensor], loop: true };
    if (!isCamera(sensor)) return source;
    const { eastDegrees, azimuthDegrees } = AIMS[sensor];
    return {
      ...source,
      position: { ...POSITION, longitudeDegrees: POSITION.longitudeDegrees + eastDegrees },
      pose: { azimuthDegrees, tiltDegrees: 8, fieldOfViewDegrees: 24, deviationDegrees: 1 },
    };
  });
}
