import { z } from 'zod';

export const retentionSchema = z.strictObject({
  mediaDays: z.number().positive().default(30).describe('How long the clips and snapshots of unmarked incidents stay'),
  recordDays: z.number().positive().default(365).describe('How long unmarked incidents and the health log stay'),
  maxGigabytes: z.number().positive().default(10).describe('The most that records and media take together'),
  keepFreeMegabytes: z.number().min(0).default(256).describe('With less free on the disk, no media are written'),
});

export type Retention = z.infer<typeof retentionSchema>;
