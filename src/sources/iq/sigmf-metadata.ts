import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { parseJson } from '../../core/json.js';
import { listOf } from '../list-schema.js';
import { type ByteRange, readRange } from './stored-samples.js';

export const MAX_METADATA_BYTES = 32 * 2 ** 20;
const MAX_CHANNELS = 64;

const count = z.int().nonnegative();
const schema = z.looseObject({
  global: z.looseObject({
    'core:datatype': z.string().optional(),
    'core:sample_rate': z.number().optional(),
    'core:num_channels': z.int().min(1).max(MAX_CHANNELS).optional(),
    'core:offset': count.optional(),
    'core:trailing_bytes': count.optional(),
    'core:dataset': z.string().optional(),
    'core:metadata_only': z.boolean().optional(),
    'core:sha512': z.string().optional(),
  }),
  captures: listOf(
    z.looseObject({
      'core:sample_start': count.default(0),
      'core:global_index': count.optional(),
      'core:header_bytes': count.optional(),
      'core:frequency': z.number().optional(),
      'core:datetime': z.string().optional(),
    }),
  ).default([]),
  annotations: listOf(z.looseObject({ 'core:sample_start': count })).default([]),
});

/** The fields that Lapwing reads are typed; all others are kept as they came. */
export type SigmfMetadata = z.infer<typeof schema>;

export async function readMetadata(path: string, range: ByteRange): Promise<SigmfMetadata> {
  if (range.byteCount > MAX_METADATA_BYTES) {
    throw new InputError(`${path}: the metadata is over the limit of ${MAX_METADATA_BYTES / 2 ** 20} MiB`);
  }
  const json = parseJson(new TextDecoder().decode(await readRange(path, range)), path);
  const { data, error } = schema.safeParse(json);
  if (data) return data;
  const { path: field, message } = error.issues[0]!;
  throw new InputError(`${path}: not SigMF metadata: ${field.join('.') || 'the top level'}: ${message}`);
}
