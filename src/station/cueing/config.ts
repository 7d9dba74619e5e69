// One entry of the `cueing` list in the site file.
import { z } from 'zod';
import { httpUrlSchema, tlsSchema } from '../outputs/config.js';

const elevationSchema = z.number().min(-90).max(90);

/** ONVIF's generic coordinates run from -1 to 1, and mean another angle on every camera. */
const axisSchema = z.strictObject({
  zeroDegrees: z.number().min(-360).max(360).describe('Where it points at coordinate 0'),
  degreesPerUnit: z
    .number()
    .min(-360)
    .max(360)
    .refine((degrees) => degrees !== 0, 'cannot be 0')
    .describe('How much further it points at coordinate 1. Negative if it turns left, or down'),
});

export const cueingSchema = z.strictObject({
  source: z.string().min(1).describe("The name of the source that reads this camera's picture"),
  // The library puts the user name into XML as it is.
  url: httpUrlSchema
    .refine((url) => !/\/\/[^:/@]*([<>&"]|%(3C|3E|26|22)).*@/i.test(url), 'its user name cannot hold <, >, & or "')
    .describe('Of its ONVIF device service'),
  username: z
    .string()
    .regex(/^[^<>&"]*$/, 'cannot hold <, >, & or "')
    .optional(),
  password: z.string().optional(),
  tls: tlsSchema.optional(),
  profile: z.string().optional().describe('The token of its media profile. By default the first that can turn'),
  pan: axisSchema.describe('Clockwise from true north'),
  tilt: axisSchema.describe('Above the horizon'),
  zoom: z.number().min(0).max(1).optional().describe('The generic zoom to work at. By default it is left alone'),
  fieldOfViewDegrees: z.number().min(1).max(150).describe('Across the picture, at that zoom'),
  elevationDegrees: z
    .tuple([elevationSchema, elevationSchema])
    .refine(([low, high]) => low <= high, 'must give the lower first')
    .default([0, 40])
    .describe('The band to search when a bearing has no elevation'),
  latencySeconds: z.number().min(0).max(3).default(0.2).describe('How long a picture takes to reach the station'),
  home: z
    .strictObject({ azimuthDegrees: z.number().min(0).max(360), elevationDegrees: elevationSchema })
    .optional()
    .describe("By default the camera's own home position"),
  returnSeconds: z.number().positive().default(10).describe('With no bearing or sighting for this long, it goes home'),
});

export type CueingConfig = z.output<typeof cueingSchema>;
