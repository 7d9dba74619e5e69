import { InputError } from '../core/errors.js';
import type { SoundChunk } from '../core/sound.js';
import { ByteReader, EndOfStream } from './byte-reader.js';
import { Downmix } from './downmix.js';
import { inspect } from './files.js';
import { MediaInput } from './media-input.js';

const LOWEST_RATE_HZ = 8000;
const CHUNK_SECONDS = 0.5;

export interface AudioOptions {
  /** The sound is resampled to this rate. */
  readonly rateHz: number;
  /** Aborting ends the decoder even while it waits for data. */
  readonly signal?: AbortSignal | undefined;
}

export interface AudioFormat {
  /** As the file holds it. */
  readonly rateHz: number;
  readonly channelCount: number;
}

/** Can be iterated once. */
export interface Audio extends AsyncIterable<SoundChunk> {
  readonly format: AudioFormat;
  /** As the file declares them, if it does. */
  readonly durationSeconds: number | undefined;
  readonly beganUnixSeconds: number | undefined;
  /** Needed only if the chunks are never iterated: a loop closes the file however it ends. */
  close(): Promise<void>;
}

/** Opens a file's first sound track, as one channel. A file that is cut off throws after its last good sample. */
export async function openAudio(path: string, options: AudioOptions): Promise<Audio> {
  if ((await inspect(path)) === 'folder') throw new InputError(`${path}: is a folder, and has no sound track`);
  const input = new MediaInput(path, 'sound');
  const chunks = decodeSound(input, path, options);
  const first = (await chunks.next()).value!;
  const close = async (): Promise<void> => void (await chunks.return());
  return {
    format: { rateHz: input.soundRateHz ?? options.rateHz, channelCount: first.channelCount },
    durationSeconds: input.durationSeconds,
    beganUnixSeconds: input.beganUnixSeconds,
    close,
    async *[Symbol.asyncIterator](): AsyncGenerator<SoundChunk, void> {
      try {
        yield first;
        yield* chunks;
      } finally {
        await close();
      }
    },
  };
}

export interface DecodedSound extends SoundChunk, Pick<AudioFormat, 'channelCount'> {
  /** The channels in turn, before they were mixed. */
  readonly interleaved: Float32Array;
}

export async function* decodeSound(
  input: MediaInput,
  path: string,
  { rateHz, signal }: AudioOptions,
  chunkSeconds = CHUNK_SECONDS,
): AsyncGenerator<DecodedSound, void> {
  signal?.throwIfAborted();
  // Silence fills a late start and any gap in the timestamps, so that counting samples gives the file's own time.
  const filter = `aresample=${rateHz}:async=1:first_pts=0`;
  const output = ['-map', '0:a:0', '-af', filter, '-c:a', 'pcm_f32le', '-f', 'wav', '-flush_packets', '0'];
  const { ffmpeg, described } = input.start([], output);
  const abort = (): Promise<void> => ffmpeg.stop();
  signal?.addEventListener('abort', abort);
  let sampleCount = 0;
  try {
    const reader = new ByteReader(ffmpeg.child.stdout[Symbol.asyncIterator]());
    const channelCount = await readWaveHeader(reader);
    await described;
    const { soundRateHz = rateHz } = input;
    if (soundRateHz < LOWEST_RATE_HZ) {
      const need = `at least ${LOWEST_RATE_HZ} Hz is needed`;
      throw new InputError(`${path}: its sound is sampled at ${soundRateHz} Hz, and ${need}`);
    }
    const downmix = new Downmix(channelCount);
    const interleaved = new Float32Array(Math.ceil(rateHz * chunkSeconds) * channelCount);
    for (;;) {
      const byteCount = await reader.fillSome(new Uint8Array(interleaved.buffer));
      const samples = downmix.mix(interleaved.subarray(0, byteCount / interleaved.BYTES_PER_ELEMENT));
      if (samples.length === 0) throw new EndOfStream();
      yield { timeSeconds: sampleCount / rateHz, rateHz, samples, channelCount, interleaved };
      sampleCount += samples.length;
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof EndOfStream)) throw error;
    input.checkEnding(await ffmpeg.failure(), sampleCount > 0 ? sampleCount / rateHz : undefined);
  } finally {
    signal?.removeEventListener('abort', abort);
    await ffmpeg.stop();
  }
}

/** Reads up to the first sample of what FFmpeg wrote, and gives the channel count. */
async function readWaveHeader(reader: ByteReader): Promise<number> {
  await reader.bytes('RIFF....WAVE'.length);
  const format = await reader.bytes((await reader.bytes(8)).readUInt32LE(4));
  for (let head = await reader.bytes(8); head.toString('latin1', 0, 4) !== 'data'; head = await reader.bytes(8)) {
    await reader.bytes(head.readUInt32LE(4));
  }
  return format.readUInt16LE(2);
}
