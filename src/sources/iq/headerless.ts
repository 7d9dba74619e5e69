import { addAbortSignal, type Readable } from 'node:stream';
import { isMainThread } from 'node:worker_threads';
import { InputError } from '../../core/errors.js';
import { openPipe } from '../pipe.js';
import { sampleTypeNamed } from './sample-types.js';
import { describeSamples } from './sigmf-fields.js';
import { type IqOptions, type IqSource, requireRate } from './source.js';
import { chunksOfFile, chunksOfStream, wholeSamples } from './stored-samples.js';

function streamOf(path: string): Readable {
  if (path !== '-') return openPipe(path);
  // A worker's `process.stdin` is not the program's.
  return isMainThread ? process.stdin : openPipe();
}

/** `fileBytes` is undefined for a pipe. */
export function openHeaderless(path: string, fileBytes: number | undefined, options: IqOptions): IqSource {
  const name = path === '-' ? 'standard input' : path;
  const { format, centreHz, signal } = options;
  if (format === undefined) {
    const flags = `--rf-format (such as ci8, cu8, ci16_le or cf32_le)${options.rateHz ? '' : ' and --rate HZ'}`;
    const optional = centreHz === undefined ? ', and --frequency HZ if known' : '';
    throw new InputError(`${name}: it has no header that gives its sample type; give ${flags}${optional}`);
  }
  const type = sampleTypeNamed(format, `${name}: --rf-format`);
  const rateHz = requireRate(name, options.rateHz);
  const capture = { startByte: 0, byteCount: fileBytes ?? Infinity, timeSeconds: 0, centreHz, continues: false };
  const stored = { name, type, typeOrigin: '--rf-format', channels: 1, rateHz, captures: [capture] };
  const isPipe = fileBytes === undefined;
  const pipe = (): Readable => (signal ? addAbortSignal(signal, streamOf(path)) : streamOf(path));
  return {
    kind: 'headerless I/Q',
    rateHz,
    channels: 1,
    isReal: !type.isComplex,
    sampleCount: isPipe ? undefined : wholeSamples(name, fileBytes, type, 1),
    metadata: describeSamples(format, rateHz, centreHz),
    dataPath: isPipe ? undefined : path,
    [Symbol.asyncIterator]: () => (isPipe ? chunksOfStream(pipe(), stored) : chunksOfFile(path, stored)),
  };
}
