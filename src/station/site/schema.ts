// A whole site, from the sections that each part of the station defines.
import { z } from 'zod';
import { DEFAULT_SENSITIVITY } from '../../core/sensitivity.js';
import { cueingSchema } from '../cueing/config.js';
import { httpSchema } from '../http/config.js';
import { hubSchema, nodeSchema } from '../nats/config.js';
import { outputsSchema } from '../outputs/config.js';
import { geoPointSchema } from '../sensing/geometry-config.js';
import { sourceSchema } from '../sensing/source-config.js';
import { retentionSchema } from '../store/retention.js';

export const MOST_SOURCES = 128;

export const siteSchema = z
  .strictObject({
    name: z.string().min(1).max(80).default('Lapwing').describe('Shown in the console and in alerts'),
    position: geoPointSchema.optional().describe('Where the station stands'),
    data: z.string().min(1).default('lapwing-data').describe('The folder for incidents, snapshots and clips'),
    sensitivity: z
      .number()
      .min(0)
      .max(1)
      .default(DEFAULT_SENSITIVITY)
      .describe('From 0, for the fewest false alarms, to 1, for the fewest missed drones'),
    models: z.array(z.string().min(1)).default([]).describe('Model files to use in place of the shipped ones'),
    storeSound: z.boolean().default(false).describe('Keep clips from microphones, which may hold speech'),
    sources: z.array(sourceSchema).max(MOST_SOURCES).default([]),
    http: httpSchema.prefault({}).describe('The console and the API'),
    retention: retentionSchema.prefault({}),
    outputs: outputsSchema.prefault({}).describe('Who is told of incidents'),
    cueing: z.array(cueingSchema).default([]).describe('Cameras that turn towards a bearing'),
    node: nodeSchema.optional().describe('Also send evidence to a hub'),
    hub: hubSchema.optional().describe('Gather evidence from nodes'),
  })
  .superRefine(({ sources, node, hub }, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    if (node && hub) refuse(['hub'], 'a station is a node or a hub, not both');
    if (sources.length === 0 && !hub) refuse(['sources'], 'list at least one');
    for (const [place, { name, input }] of sources.entries()) {
      const earlier = sources.slice(0, place);
      if (earlier.some((other) => other.name === name))
        refuse(['sources', place, 'name'], 'another source has this name');
      if (input === '-' && earlier.some((other) => other.input === '-')) {
        refuse(['sources', place, 'input'], 'only one source can read standard input');
      }
    }
  });

/** A site as it is written, in which most keys may be left out. */
export type SiteInput = z.input<typeof siteSchema>;
export type Site = z.output<typeof siteSchema>;

export function siteJsonSchema(): z.core.JSONSchema.JSONSchema {
  return { title: 'Lapwing site file', ...z.toJSONSchema(siteSchema, { io: 'input', target: 'draft-7' }) };
}
