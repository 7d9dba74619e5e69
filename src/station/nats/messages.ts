// What nodes and hubs say to each other: JSON, with times on the sender's clock. See docs/nodes.md.
import { z } from 'zod';
import { SENSORS } from '../../core/evidence.js';
import { geoPointSchema } from '../sensing/geometry-config.js';
import { MOST_SOURCES } from '../site/schema.js';
import type { SkipReason } from '../types.js';

/** Raise it when an older hub would misread a message. A new field needs none, since unknown ones are ignored. */
export const VERSION = 1;
/** Half of what a NATS server takes by default. */
const MOST_MESSAGE_BYTES = 512 * 1024;
export const MOST_WARNINGS = 20;
const MOST_TEXT = 500;

export const streamOf = (site: string): string => `lapwing-${site}`;
export const subjectOf = (site: string, kind: 'evidence' | 'status', node: string): string =>
  `lapwing.${site}.${kind}.${node}`;

/** Wide enough for any clock, and for any date to be printed. */
const seconds = z.number().min(-1e11).max(1e11);
const score = z.number().min(0).max(1.001);
const count = z.int().min(0);
const sensor = z.enum(SENSORS);
const sourceName = z.string().regex(/^[\p{L}\p{N}_-]{1,64}$/u);
const text = z
  .string()
  .max(MOST_TEXT)
  .regex(/^\P{Cc}*$/u);
const geoPoint = z.object(geoPointSchema.shape);
const size = z.int().min(1).max(65_535);

/** Changes each time that the sender starts. */
const run = z.string().max(64);

const sensedShape = {
  sensor,
  sinceSeconds: seconds,
  timeSeconds: seconds,
  track: count.optional(),
  box: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }).optional(),
  description: text.optional(),
};

const reportSchema = z
  .object({
    source: sourceName,
    sensor,
    timeSeconds: seconds,
    evidence: z.array(z.object({ ...sensedShape, score })),
    cues: z.array(
      z.object({
        ...sensedShape,
        scores: z.object({
          drone: score,
          bird: score.exactOptional(),
          airplane: score.exactOptional(),
          helicopter: score.exactOptional(),
        }),
        hasMoved: z.boolean().optional(),
      }),
    ),
    bearings: z.array(
      z.object({
        timeSeconds: seconds,
        azimuthDegrees: z.number().min(0).max(360),
        elevationDegrees: z.number().min(-90).max(90).optional(),
        deviationDegrees: z.number().positive(),
        from: geoPoint.optional(),
      }),
    ),
  })
  .refine(
    // Evidence from the future would hold an incident open until then.
    ({ timeSeconds, evidence, cues, bearings }) =>
      [...evidence, ...cues, ...bearings].every((each) => each.timeSeconds < timeSeconds + 5) &&
      evidence.every((each) => each.sinceSeconds <= each.timeSeconds + 1),
    'holds something from after its own time',
  );

const envelopeShape = {
  version: z.literal(VERSION),
  /** Nothing sensed before this is still to come. */
  timeSeconds: seconds,
  /** How far the node's clock was ahead of the hub's. */
  clockOffsetSeconds: seconds,
};

/** Sent through JetStream, in order. */
export const evidenceSchema = z.discriminatedUnion('kind', [
  z.object({ ...envelopeShape, kind: z.literal('reports'), reports: z.array(reportSchema) }),
  z.object({
    ...envelopeShape,
    kind: z.literal('snapshot'),
    source: sourceName,
    sensor,
    startSeconds: seconds,
    picture: z.object({ width: size, height: size }).optional(),
    /** Every JPEG starts so, in base64. */
    jpeg: z.base64().startsWith('/9j/'),
  }),
]);

/** A plain request each second, which is never stored: an old one says nothing of the present. */
export const heartbeatSchema = z.object({
  version: z.literal(VERSION),
  clockOffsetSeconds: seconds.optional(),
  run,
  /** How long its oldest unsent message has waited. */
  backlogSeconds: z.number().min(0),
  warnings: z.array(text).max(MOST_WARNINGS),
  sources: z
    .array(
      z.object({
        name: sourceName,
        sensor,
        status: z.enum(['starting', 'seeing', 'blind', 'ended']),
        problem: text.optional(),
        readCount: count,
        droppedCount: count,
        restartCount: count,
        width: size.optional(),
        height: size.optional(),
        position: geoPoint.optional(),
        view: z.object({ azimuthDegrees: z.number(), widthDegrees: z.number() }).optional(),
      }),
    )
    .min(1)
    .max(MOST_SOURCES),
});

export const heartbeatReplySchema = z.object({ version: z.literal(VERSION), timeSeconds: seconds, run });

export type EvidenceMessage = z.output<typeof evidenceSchema>;
export type Heartbeat = z.output<typeof heartbeatSchema>;

/** Makes any words fit a message. */
export function plainText(words: string): string {
  return words.replace(/\p{Cc}/gu, ' ').slice(0, MOST_TEXT);
}

export class UnreadableMessage extends Error {
  constructor(
    readonly reason: SkipReason,
    detail: string,
  ) {
    super(detail);
  }
}

export function decode<T>(schema: z.ZodType<T>, bytes: Uint8Array): T {
  if (bytes.length > MOST_MESSAGE_BYTES) {
    throw new UnreadableMessage('oversized', `it has ${bytes.length} bytes, over the limit of ${MOST_MESSAGE_BYTES}`);
  }
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new UnreadableMessage('malformed', 'it is not JSON');
  }
  if (typeof json?.version === 'number' && json.version > VERSION) {
    throw new UnreadableMessage('newer-version', `it is of version ${json.version}, and this Lapwing reads ${VERSION}`);
  }
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw new UnreadableMessage('malformed', `${path.join('.') || 'the whole'}: ${message}`);
}
