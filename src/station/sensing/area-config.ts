// A camera's masks and zones, as both a site file and the API give them.
import { z } from 'zod';

export const MOST_AREAS = 64;

const share = z.number().min(0).max(1);

export const areaSchema = z.strictObject({
  kind: z.enum(['mask', 'zone']).describe('Nothing counts inside a mask. If there are zones, nothing counts outside.'),
  name: z.string().max(100).default(''),
  points: z
    .array(z.strictObject({ x: share, y: share }))
    .min(3)
    .max(200)
    .describe("Corners, as shares of the picture's width and height from its top left."),
});
