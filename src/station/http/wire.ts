// Every request and reply of the HTTP API. Times are Unix seconds. The OpenAPI description is made from these.
import { z } from 'zod';
import { CAMERA_CLASSES, SENSORS } from '../../core/evidence.js';
import { areaSchema, MOST_AREAS } from '../sensing/area-config.js';
import type { LiveView } from '../types.js';

const sensor = z.enum(SENSORS);
const texts = z.array(z.string()).readonly();
const name = z.string().min(1).max(256);
const geoPoint = z.object({ latitudeDegrees: z.number(), longitudeDegrees: z.number() });
const verdict = z.enum(['true', 'false']);
const sourceStatus = z.enum(['starting', 'seeing', 'blind', 'ended']);
const size = z.object({ width: z.number(), height: z.number() });

export const errorSchema = z.object({ error: z.string().describe('What went wrong, in one line') });
export type ErrorReply = z.infer<typeof errorSchema>;

export const statusSchema = z.object({
  sky: z.enum(['clear', 'drone', 'blind']),
  name: z.string(),
  position: geoPoint.optional(),
  sources: z
    .array(
      z.object({
        name: z.string(),
        sensor,
        node: z.string().optional(),
        status: sourceStatus,
        problem: z.string().optional(),
        sinceSeconds: z.number(),
        readCount: z.number(),
        droppedCount: z.number(),
        restartCount: z.number(),
        width: z.number().optional(),
        height: z.number().optional(),
        position: geoPoint.optional(),
        view: z.object({ azimuthDegrees: z.number(), widthDegrees: z.number() }).optional(),
        clockOffsetSeconds: z.number().optional(),
      }),
    )
    .readonly(),
  warnings: texts,
  unheardNodes: texts.optional().describe('At a hub, the listed nodes that it has never heard'),
  skippedMessages: z.record(z.string(), z.number()).optional().describe('At a hub, by reason'),
  timeSeconds: z.number().describe("The station's clock"),
});
export type StatusReply = z.infer<typeof statusSchema>;

export const healthSchema = z.object({ status: z.enum(['seeing', 'blind']) });

const mediaSchema = z.object({
  kind: z.enum(['snapshot', 'clip']),
  source: z.string(),
  sensor,
  url: z.string().describe('A path on this station'),
  bytes: z.number(),
  start: z.number().describe('Of its first frame or sample'),
  picture: size.optional().describe("The camera's picture, which track boxes refer to. The file may be smaller."),
});
export type MediaRecord = z.infer<typeof mediaSchema>;

export const incidentSchema = z.object({
  type: z.literal('incident'),
  id: z.string(),
  source: z.string().optional().describe('Present when one source alone sensed it'),
  sources: texts,
  state: z.enum(['open', 'ended']),
  start: z.number(),
  alerted: z.number(),
  end: z.number().nullable().describe('Null while it is open'),
  lastSeen: z.number().describe('Its latest evidence'),
  score: z.number(),
  sensors: z.array(sensor).readonly(),
  tracks: z.array(z.number()).readonly(),
  reasons: texts,
  late: z.boolean().describe('Its evidence arrived too late to sound an alarm'),
  bearings: z
    .array(
      z.object({
        source: z.string(),
        timeSeconds: z.number(),
        azimuthDegrees: z.number(),
        elevationDegrees: z.number().optional(),
        deviationDegrees: z.number(),
        from: geoPoint.optional(),
      }),
    )
    .readonly(),
  position: geoPoint
    .extend({
      timeSeconds: z.number(),
      semiMajorMetres: z.number(),
      semiMinorMetres: z.number(),
      orientationDegrees: z.number(),
    })
    .nullable(),
  acknowledged: z.number().nullable().describe('When an operator acknowledged it'),
  mark: verdict.nullable().describe('What an operator says it was'),
  media: z.array(mediaSchema).readonly(),
});
export type IncidentRecord = z.infer<typeof incidentSchema>;

const trackSchema = z.object({
  source: z.string(),
  track: z.number(),
  alarming: z.boolean().describe('It is one of the reasons for the incident'),
  points: z.array(
    z.object({
      time: z.number(),
      box: z.tuple([z.number(), z.number(), z.number(), z.number()]).describe('x, y, width and height'),
      class: z.enum(CAMERA_CLASSES),
      score: z.number(),
    }),
  ),
});
export type TrackRecord = z.infer<typeof trackSchema>;

const actionSchema = z.object({
  time: z.number(),
  action: z.enum(['acknowledged', 'marked true', 'marked false', 'unmarked']),
  who: z.string(),
});
export type ActionRecord = z.infer<typeof actionSchema>;

export const incidentDetailSchema = incidentSchema.extend({
  paths: z.array(trackSchema).describe('Where each camera track went'),
  actions: z.array(actionSchema),
});
export type IncidentDetail = z.infer<typeof incidentDetailSchema>;

/** An empty field of a form is not the number 0. */
const numberText = z
  .string()
  .regex(/^-?\d+(\.\d+)?(e[-+]?\d+)?$/i, 'expected a number')
  .transform(Number)
  .pipe(z.number());
const instant = z
  .union([numberText, z.iso.datetime({ offset: true }).transform((text) => Date.parse(text) / 1000)], {
    error: 'expected Unix seconds, or a time such as 2027-01-31T18:00:00Z',
  })
  .describe('Unix seconds, or ISO 8601 with a zone');
const limit = numberText.pipe(z.int().min(1).max(500)).default(50).describe('From 1 to 500; 50 by default');
const BAD_CURSOR = 'expected the "next" of an earlier reply';

export const incidentFilterSchema = z.strictObject({
  from: instant.optional().describe('Began at or after: Unix seconds, or ISO 8601 with a zone'),
  to: instant.optional().describe('Began before'),
  sensor: sensor.optional(),
  source: name.optional(),
  state: z.enum(['open', 'ended']).optional(),
  mark: z.enum(['true', 'false', 'none']).optional(),
  acknowledged: z
    .enum(['true', 'false'])
    .transform((text) => text === 'true')
    .optional(),
  minScore: numberText.pipe(z.number().min(0).max(1).multipleOf(0.01)).optional().describe('In steps of 0.01'),
});
export const incidentQuerySchema = incidentFilterSchema.extend({
  limit,
  cursor: z
    .string()
    .regex(/^-?\d+(\.\d+)?(e[-+]\d+)?_\d+$/, BAD_CURSOR)
    .optional(),
});

const next = z.string().nullable().describe('Pass it as `cursor` for the next page. Null on the last.');
export const incidentListSchema = z.object({ incidents: z.array(incidentSchema).describe('Newest first'), next });
export type IncidentList = z.infer<typeof incidentListSchema>;

export const markSchema = z.strictObject({ mark: verdict.nullable() });
export type MarkRequest = z.infer<typeof markSchema>;

export const areasSchema = z.strictObject({
  areas: z
    .array(areaSchema.extend({ points: areaSchema.shape.points.readonly() }))
    .max(MOST_AREAS)
    .readonly(),
});
export type AreasMessage = z.infer<typeof areasSchema>;

export const healthLogQuerySchema = z.strictObject({
  source: name.optional(),
  limit,
  cursor: z.string().regex(/^\d+$/, BAD_CURSOR).optional(),
});
export const healthLogSchema = z.object({
  changes: z
    .array(z.object({ time: z.number(), source: z.string(), status: sourceStatus, problem: z.string().nullable() }))
    .describe('Newest first'),
  next,
});
export type HealthLog = z.infer<typeof healthLogSchema>;

const hertz = numberText.pipe(z.number().positive());
/** The request's body is the file itself. */
export const analysisQuerySchema = z.strictObject({
  sensor: sensor.optional().describe('Worked out from the content by default'),
  rfFormat: z
    .string()
    .regex(/^\w{2,12}$/, 'expected a sample type such as ci8 or cf32_le')
    .optional(),
  rateHz: hertz.optional(),
  frequencyHz: hertz.optional(),
  report: z.enum(['true', 'false']).default('true').describe('Whether to write the report, which can double the time'),
});
export type AnalysisQuery = z.input<typeof analysisQuerySchema>;

export const analysisSchema = z.object({
  id: z.string(),
  sensor: z.string(),
  duration: z.number(),
  incidents: z
    .array(
      incidentSchema
        .pick({ start: true, alerted: true, score: true, sensors: true, reasons: true })
        .extend({ end: z.number() }),
    )
    .describe("Times are seconds from the recording's start"),
  health: z
    .array(z.object({ sensor, problem: z.string(), start: z.number(), end: z.number() }))
    .describe('Stretches in which the sensor could not have sensed a drone'),
  notes: z.array(z.string()).describe('What was assumed'),
  report: z
    .string()
    .optional()
    .describe('Unless it was declined, the path of an HTML page, kept for an hour or until the next analysis'),
});
export type Analysis = z.infer<typeof analysisSchema>;

export const loginSchema = z.strictObject({ password: z.string().max(1024).describe('The password or the token') });
export type LoginRequest = z.infer<typeof loginSchema>;

export const sessionSchema = z.object({
  loginRequired: z.boolean(),
  loggedIn: z.boolean().describe('Also true where no login is required'),
  maxUploadBytes: z.number(),
});
export type Session = z.infer<typeof sessionSchema>;

/** The data of each kind of server-sent event on /api/events. */
export interface StreamEvents {
  status: StatusReply;
  incident: { event: 'opened' | 'updated' | 'ended'; incident: IncidentRecord };
}

/** Sent as text to the WebSocket at /api/live. Each replaces the last. */
export const liveRequestSchema = z.strictObject({ sources: z.array(name).max(64) });
export type LiveRequest = z.infer<typeof liveRequestSchema>;

/** A binary message of /api/live is a big-endian uint32, that many bytes of this as JSON, then a picture's JPEG. */
export type LiveHeader = { readonly source: string } & (
  | Omit<Extract<LiveView, { kind: 'picture' }>, 'jpeg'>
  | Extract<LiveView, { kind: 'spectrum' }>
);
