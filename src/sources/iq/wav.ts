import { InputError } from '../../core/errors.js';
import { type SampleType, sampleTypeNamed } from './sample-types.js';
import { describeSamples } from './sigmf-fields.js';
import { type IqOptions, type IqSource, requireRate } from './source.js';
import { chunksOfFile, wholeSamples } from './stored-samples.js';
import { readWavHeader } from './wav-header.js';

/** By encoding and bits. */
const TYPE_NAMES: Readonly<Record<string, string>> = {
  '1/8': 'cu8',
  '1/16': 'ci16_le',
  '1/32': 'ci32_le',
  '3/32': 'cf32_le',
  '3/64': 'cf64_le',
};
/** SigMF has no such type. */
const PACKED_24: SampleType = { name: '24-bit', isComplex: true, kind: 'i', valueBytes: 3, littleEndian: true };

/** The left channel is I and the right is Q. */
export async function openIqWav(path: string, fileBytes: number, options: IqOptions): Promise<IqSource> {
  const { encoding, bits, channels, data, ...header } = await readWavHeader(path, fileBytes);
  if (channels !== 2) throw new InputError(`${path}: an I/Q WAV has 2 channels, and this has ${channels}`);
  const typeName = TYPE_NAMES[`${encoding}/${bits}`];
  if (!typeName && !(encoding === 1 && bits === 24)) {
    throw new InputError(`${path}: WAV encoding ${encoding} with ${bits} bits is not plain I/Q samples`);
  }
  const trailingBytes = fileBytes - data.startByte - data.byteCount;
  if (trailingBytes < 0) throw new InputError(`${path}: the file is cut off, ${-trailingBytes} bytes short`);
  const type = typeName ? sampleTypeNamed(typeName, path) : PACKED_24;
  const [rateHz, centreHz] = [requireRate(path, header.rateHz || options.rateHz), header.centreHz ?? options.centreHz];
  const captures = [{ ...data, timeSeconds: 0, centreHz, continues: false }];
  const metadata = describeSamples(typeName ?? 'ci32_le', rateHz, centreHz);
  metadata.captures[0]!['core:header_bytes'] = data.startByte;
  metadata.global['core:trailing_bytes'] = trailingBytes;
  const stored = { name: path, type, typeOrigin: undefined, channels: 1, rateHz, captures };
  return {
    kind: 'I/Q WAV',
    rateHz,
    channels: 1,
    isReal: false,
    sampleCount: wholeSamples(path, data.byteCount, type, 1),
    metadata,
    dataPath: typeName && path,
    [Symbol.asyncIterator]: () => chunksOfFile(path, stored),
  };
}
