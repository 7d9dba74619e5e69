// One flight in closed loop, on simulated time: the real detector and pilot, and ONVIF over HTTP to a simulated camera.
import { CameraDetector, type CameraModel } from '../../../src/camera/detector.js';
import type { Aim } from '../../../src/core/angles.js';
import type { Frame } from '../../../src/core/frame.js';
import { Mount, type MountTraits } from '../../../src/lab/simulation/ptz/mount.js';
import { OnvifServer, type OnvifTraits } from '../../../src/lab/simulation/ptz/onvif-server.js';
import { placeInPicture, SkyView, type Visitor } from '../../../src/lab/simulation/ptz/sky-view.js';
import { cueingSchema } from '../../../src/station/cueing/config.js';
import { Head } from '../../../src/station/cueing/head.js';
import { Pilot, STEP_SECONDS } from '../../../src/station/cueing/pilot.js';
import { endpointOf } from '../../../src/station/outputs/endpoint.js';

export const MOUNT: MountTraits = {
  lagSeconds: 0.1,
  panDegreesPerSecond: 200,
  tiltDegreesPerSecond: 120,
  rampSeconds: 0.2,
};
export const ONVIF: OnvifTraits = {
  username: 'operator',
  password: 'p@ss/w0rd',
  authentication: 'token',
  pan: { zeroDegrees: 130, degreesPerUnit: -180 },
  tilt: { zeroDegrees: 37.5, degreesPerUnit: 52.5 },
  hasHome: true,
};
export const PICTURE = { width: 320, height: 256 };
export const FRAME_RATE_HZ = 25;
export const LATENCY_SECONDS = 0.2;
/** Centred is within this share of the picture's width from its middle. */
export const CENTRED_SHARE = 0.1;

export interface Sortie {
  readonly seed: number;
  readonly seconds: number;
  readonly fieldOfViewDegrees: number;
  readonly home: Aim;
  /** The drone first. */
  readonly visitors: readonly Visitor[];
  /** A bearing comes twice a second, this far off. It claims to be good to 10 degrees. */
  readonly bearingErrorDegrees: number;
  readonly bearingHasElevation?: boolean;
  readonly mount?: MountTraits;
  /** The true one. The site file says `LATENCY_SECONDS`. */
  readonly latencySeconds?: number;
}

export interface Moment {
  readonly timeSeconds: number;
  readonly isCentred: boolean;
  readonly hasEvidence: boolean;
}

export async function fly(sortie: Sortie, model: CameraModel, panorama: Frame): Promise<Moment[]> {
  const { fieldOfViewDegrees, visitors, latencySeconds = LATENCY_SECONDS } = sortie;
  let nowSeconds = 0;
  const mount = new Mount(sortie.home, sortie.mount ?? MOUNT, () => nowSeconds);
  const server = new OnvifServer(mount, ONVIF);
  await server.start();
  const { username, password, pan, tilt } = ONVIF;
  const config = cueingSchema.parse({
    source: 'ptz',
    url: server.url,
    username,
    password,
    pan,
    tilt,
    fieldOfViewDegrees,
  });
  const head = new Head(endpointOf(config), config, 60);
  const lens = { ...PICTURE, fieldOfViewDegrees };
  const view = new SkyView(panorama, lens, visitors, sortie.seed);
  let detector: CameraDetector | undefined;
  let skipUntilSeconds = 0;
  const pilot = new Pilot(
    head,
    config,
    () => nowSeconds,
    (seconds) => {
      skipUntilSeconds = nowSeconds + seconds;
    },
  );
  const inTransit: Frame[] = [];
  const moments: Moment[] = [];
  let hasEvidence = false;
  const ticksPerSecond = 100;
  try {
    await head.connect();
    await pilot.step(PICTURE);
    for (let tick = 1; tick <= sortie.seconds * ticksPerSecond; tick++) {
      nowSeconds = tick / ticksPerSecond;
      const isDue = (everySeconds: number, phase = 0) => tick % Math.round(everySeconds * ticksPerSecond) === phase;
      const drone = visitors[0]!.path(nowSeconds);
      if (isDue(0.5, 1)) {
        const bearing = {
          source: 'array',
          timeSeconds: nowSeconds,
          azimuthDegrees: (drone.azimuthDegrees + sortie.bearingErrorDegrees + 720) % 360,
          elevationDegrees: sortie.bearingHasElevation
            ? drone.elevationDegrees + sortie.bearingErrorDegrees / 3
            : undefined,
          deviationDegrees: 10,
          from: undefined,
        };
        pilot.hear({
          source: 'array',
          sensor: 'rf',
          timeSeconds: nowSeconds,
          evidence: [],
          cues: [],
          bearings: [bearing],
        });
      }
      if (isDue(1 / FRAME_RATE_HZ)) {
        inTransit.push(view.frameAt(nowSeconds, mount.heading));
        const at = placeInPicture(drone, mount.heading, lens);
        const offPixels = at ? Math.hypot(at.x - lens.width / 2, at.y - lens.height / 2) : Infinity;
        moments.push({ timeSeconds: nowSeconds, isCentred: offPixels <= CENTRED_SHARE * lens.width, hasEvidence });
      }
      if (inTransit[0] && inTransit[0].timeSeconds + latencySeconds <= nowSeconds + 1e-9) {
        const frame = inTransit.shift()!;
        if (nowSeconds < skipUntilSeconds) {
          await detector?.finish();
          [detector, hasEvidence] = [undefined, false];
        } else {
          detector ??= new CameraDetector(model);
          const { evidence, cues } = await detector.push(frame);
          hasEvidence = evidence.length > 0;
          pilot.hear({ source: 'ptz', sensor: 'thermal', timeSeconds: nowSeconds, evidence, cues, bearings: [] });
        }
      }
      if (isDue(STEP_SECONDS)) await pilot.step(PICTURE);
    }
    return moments;
  } finally {
    await detector?.finish();
    head.destroy();
    await server.stop();
  }
}

/** When the drone was first centred and then stayed so for a second. */
export function centredSeconds(moments: readonly Moment[]): number | undefined {
  return moments.find((_, index) => {
    const second = moments.slice(index, index + FRAME_RATE_HZ);
    return second.length === FRAME_RATE_HZ && second.every(({ isCentred }) => isCentred);
  })?.timeSeconds;
}
