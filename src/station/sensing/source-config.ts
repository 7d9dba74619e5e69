// One source in a site file.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { SENSORS } from '../../core/evidence.js';
import { sampleTypeNamed } from '../../sources/iq/sample-types.js';
import { addressOf } from '../../sources/live/address.js';
import { areaSchema, MOST_AREAS } from './area-config.js';
import { checkGeometry, geometryShape } from './geometry-config.js';

export const sourceSchema = z
  .strictObject({
    name: z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u, 'use up to 64 letters, digits, - and _'),
    sensor: z.enum(SENSORS),
    input: z
      .string()
      .min(1)
      .describe(
        'An rtsp, rtsps, http, https or rtl_tcp URL, device:NAME, a file, a named pipe, or - for standard input.',
      ),
    loop: z.boolean().optional().describe('Play a file again when it ends.'),
    clock: z
      .enum(['camera', 'arrival'])
      .optional()
      .describe('Times frames by their arrival, for a stream whose own timestamps are wrong.'),
    deviceOptions: z
      .partialRecord(
        z.enum(['video_size', 'framerate', 'input_format', 'pixel_format', 'vcodec', 'sample_rate', 'channels']),
        z.union([z.string(), z.number()]),
      )
      .optional()
      .describe("The mode of a local camera or microphone, by FFmpeg's names."),
    rfFormat: z.string().optional().describe('The type of headerless I/Q samples, such as ci8, cu8 or ci16_le.'),
    rateHz: z.number().positive().optional().describe('I/Q samples a second.'),
    frequencyHz: z.number().nonnegative().optional().describe('Where the radio is tuned.'),
    gainDb: z.number().min(0).max(60).optional().describe("An rtl_tcp tuner's gain. Automatic if left out."),
    areas: z.array(areaSchema).max(MOST_AREAS).optional().describe("Masks and zones on a camera's picture."),
    ...geometryShape,
  })
  .superRefine((source, context) => {
    checkGeometry(source, context);
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    const check = <T>(field: string, read: () => T): T | undefined => {
      try {
        return read();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return void refuse(field, error.message.trim());
      }
    };
    const { input, sensor, rfFormat, rateHz, frequencyHz, areas } = source;
    const address = check('input', () => addressOf(input, sensor));
    if (rfFormat !== undefined) check('rfFormat', () => sampleTypeNamed(rfFormat, ''));
    if (address?.kind === 'rtl_tcp') {
      if (!frequencyHz || frequencyHz >= 2 ** 32) refuse('frequencyHz', 'rtl_tcp needs a frequency, such as 868e6');
      if (rateHz && rateHz >= 2 ** 32) refuse('rateHz', 'this is more than rtl_tcp can give');
      if (rfFormat && rfFormat !== 'cu8') refuse('rfFormat', 'rtl_tcp always sends cu8');
    }
    if (areas?.length && (sensor === 'audio' || sensor === 'rf')) refuse('areas', 'only a camera has masks and zones');
  });

export type SourceConfig = z.infer<typeof sourceSchema>;
