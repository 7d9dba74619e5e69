// What a site file says of where a sensor stands and how it points. See docs/bearings.md.

import { z } from 'zod';
import type { Vector } from '../../core/angles.js';
import type { Sensor } from '../../core/evidence.js';
import { isCamera } from '../../core/evidence.js';
import { dot, sum } from '../../core/numbers.js';

const MOST_RADIO_CHANNELS = 8;
/** Seen from above, an array must be at least this wide for its length. */
const LEAST_WIDTH_SHARE = 0.1;

const azimuth = z.number().min(-360).max(360);
const metres = z.number().min(-2).max(2);
const aimDeviation = z
  .number()
  .min(0.01)
  .max(30)
  .default(2)
  .describe('One standard deviation of how well it was aimed');

export const geoPointSchema = z.strictObject({
  latitudeDegrees: z.number().min(-90).max(90),
  longitudeDegrees: z.number().min(-180).max(180),
});

const poseSchema = z.strictObject({
  azimuthDegrees: azimuth.describe('Of the middle of the picture, clockwise from true north'),
  tiltDegrees: z.number().min(-90).max(90).default(0).describe('Above the horizon'),
  rollDegrees: z.number().min(-180).max(180).default(0).describe('Clockwise, seen from behind the camera'),
  fieldOfViewDegrees: z.number().min(0.1).max(150).describe("Across the picture's width"),
  deviationDegrees: aimDeviation,
});

const arraySchema = z.strictObject({
  elements: z
    .array(
      z.strictObject({
        rightMetres: metres,
        forwardMetres: metres,
        upMetres: metres.default(0),
        phaseDegrees: z.number().min(-360).max(360).default(0).describe('Radio: the phase that its channel adds'),
        delayNanoseconds: z.number().min(-1e3).max(1e3).default(0).describe('Radio: the delay that its channel adds'),
      }),
    )
    .min(2)
    .max(16)
    .refine((elements) => elements.length === 0 || !liesInLine(elements), {
      error:
        'seen from above, the elements lie in a line, which cannot tell front from back; use three or more, spread out',
    })
    .describe('One for each channel, in order'),
  azimuthDegrees: azimuth.default(0).describe('Of forward, clockwise from true north'),
  deviationDegrees: aimDeviation,
});

const sectorsSchema = z.strictObject({
  antennas: z
    .array(
      z.strictObject({
        azimuthDegrees: azimuth.describe('Of its beam, clockwise from true north'),
        gainDb: z.number().min(-40).max(40).default(0).describe('Of its channel, over the others'),
      }),
    )
    .min(3)
    .max(MOST_RADIO_CHANNELS)
    .describe('One for each channel, in order'),
  beamwidthDegrees: z.number().min(10).max(180).describe('Between the half-power points'),
  frontToBackDb: z.number().min(6).max(60).default(20),
  deviationDegrees: aimDeviation,
});

export const geometryShape = {
  position: geoPointSchema.optional().describe("Where the sensor stands, if not at the station's position"),
  pose: poseSchema.optional().describe('How a fixed camera points'),
  array: arraySchema.optional().describe('Microphones, or the antennas of a coherent receiver'),
  sectors: sectorsSchema.optional().describe('Directional antennas that face different ways'),
};

export type Geometry = z.infer<z.ZodObject<typeof geometryShape>> & { readonly sensor: Sensor };
export type ArrayConfig = z.infer<typeof arraySchema>;
export type SectorsConfig = z.infer<typeof sectorsSchema>;

export function placeOf({ rightMetres, forwardMetres, upMetres }: ArrayConfig['elements'][number]): Vector {
  return [rightMetres, forwardMetres, upMetres];
}

/** For a source schema's `superRefine`: the geometry must suit the sensor. */
export function checkGeometry({ sensor, pose, array, sectors }: Geometry, context: z.RefinementCtx): void {
  const refuse = (key: keyof Geometry, message: string): void =>
    context.addIssue({ code: 'custom', path: [key], message });
  if (pose && !isCamera(sensor)) refuse('pose', 'a pose is for a camera');
  if (array && isCamera(sensor)) refuse('array', 'an array is for microphones or a radio');
  if (sectors && sensor !== 'rf') refuse('sectors', 'sectors are for a radio');
  if (sectors && array) refuse('sectors', 'a radio has sectors or an array, not both');
  if (sensor === 'rf' && array && array.elements.length > MOST_RADIO_CHANNELS)
    refuse('array', `a radio has ${MOST_RADIO_CHANNELS} channels at most`);
  if (sensor === 'audio' && array?.elements.some((each) => each.phaseDegrees !== 0 || each.delayNanoseconds !== 0))
    refuse('array', 'phases and delays are for a radio');
}

function liesInLine(elements: readonly { readonly rightMetres: number; readonly forwardMetres: number }[]): boolean {
  const [xs, ys] = (['rightMetres', 'forwardMetres'] as const).map((key) => {
    const middle = sum(elements.map((element) => element[key])) / elements.length;
    return elements.map((element) => element[key] - middle);
  }) as [number[], number[]];
  const [xx, yy, xy] = [dot(xs, xs), dot(ys, ys), dot(xs, ys)];
  const difference = Math.hypot(xx - yy, 2 * xy);
  return xx + yy - difference <= LEAST_WIDTH_SHARE ** 2 * (xx + yy + difference);
}
