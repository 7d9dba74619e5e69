import { stat } from 'node:fs/promises';
import { InputError } from '../core/errors.js';
import { ByteReader, EndOfStream } from './byte-reader.js';
import { codingOf } from './colour-coding.js';
import { readRange } from './iq/stored-samples.js';
import { MediaInput } from './media-input.js';
import { NutReader } from './nut.js';
import { MAX_PIXELS, type Picture, type PictureSource, tooManyPixels } from './picture.js';
import { isPipe } from './pipe.js';
import { PIXEL_FORMATS, RawFrame } from './raw-frame.js';

const TICKS_PER_SECOND = 90_000;
/** Sound may outlast the pictures by this much, and count in the stated length. */
const ENDING_SECONDS = 2;
const TAIL_BYTES = 4096;

const DEINTERLACE = 'yadif=deint=interlaced';
/** Each of these hands an ordinary picture on untouched. */
const FILTERS = [
  "scale=w='round(iw*max(sar,1))':h='round(ih/min(sar,1))':interl=-1",
  `format=${PIXEL_FORMATS}`,
  DEINTERLACE,
  // With rising timestamps FFmpeg drops no picture. The option that asks for that has no one name in all versions.
  `settb=1/${TICKS_PER_SECOND}`,
  "setpts='if(gt(N,0)*not(gt(PTS,PREV_OUTPTS)),PREV_OUTPTS+1,PTS)'",
];

/** Has FFmpeg send raw pictures in NUT. Being ready for interlaced ones holds every picture back by one. */
export function startPictures(
  input: MediaInput,
  path: string,
  mayBeInterlaced = true,
  format?: string,
): ReturnType<MediaInput['start']> {
  const filters = FILTERS.filter((filter) => mayBeInterlaced || filter !== DEINTERLACE).join(',');
  const output = [
    ['-map', '0:V:0', '-vf', filters, '-c:v', 'rawvideo', '-threads', '1', '-enc_time_base', `1/${TICKS_PER_SECOND}`],
    ['-f', 'nut', '-write_index', '0', '-avioflags', 'direct'],
  ];
  const options = ['-max_pixels', `${MAX_PIXELS}`, ...(format ? ['-f', format] : [])];
  return input.start(options, output.flat(), (complaint) =>
    complaint.includes('exceeds specified max pixel count') ? tooManyPixels(path) : undefined,
  );
}

/** The pictures of a file that FFmpeg reads, from one process and with no probe before it. */
export class VideoFile implements PictureSource {
  readonly pictures = this.decode();
  hasSoundtrack = false;
  beganUnixSeconds: number | undefined;
  startSeconds: number | undefined;
  durationSeconds: number | undefined;
  frameRateHz: number | undefined;

  constructor(
    private readonly path: string,
    /** `format` is FFmpeg's name for it, where that is known. */
    private readonly options: { readonly signal?: AbortSignal | undefined; readonly format?: string },
  ) {}

  private async *decode(): AsyncGenerator<Picture, void> {
    const { signal, format } = this.options;
    signal?.throwIfAborted();
    const input = new MediaInput(this.path, 'video');
    const { ffmpeg, described } = startPictures(input, this.path, true, format);
    const abort = (): Promise<void> => ffmpeg.stop();
    signal?.addEventListener('abort', abort);
    let last: Picture | undefined;
    try {
      const nut = new NutReader(new ByteReader(ffmpeg.child.stdout[Symbol.asyncIterator]()));
      const stream = await nut.readHeader();
      if (stream.width * stream.height > MAX_PIXELS) throw tooManyPixels(this.path);
      await described;
      this.durationSeconds = input.durationSeconds;
      this.frameRateHz = input.frameRateHz;
      this.beganUnixSeconds = input.beganUnixSeconds;
      this.hasSoundtrack = input.soundRateHz !== undefined;
      const raw = new RawFrame(stream, codingOf(input.sentStream));
      for (;;) {
        const seconds = await nut.readFrame(raw.bytes);
        this.startSeconds ??= seconds;
        last = raw.toPicture(seconds - this.startSeconds);
        yield last;
      }
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof EndOfStream)) throw error;
      input.checkEnding(await ffmpeg.failure(), last?.timeSeconds);
      await this.refuseUnfilled(last!.timeSeconds);
    } finally {
      signal?.removeEventListener('abort', abort);
      await ffmpeg.stop();
    }
  }

  /** A recorder or a download that claimed its room in advance, and failed, leaves zeros. In AVI, FFmpeg skips them in silence. */
  private async refuseUnfilled(lastSeconds: number): Promise<void> {
    const { path, startSeconds = 0, durationSeconds = 0, frameRateHz = 1 } = this;
    if (startSeconds + lastSeconds + 1 / frameRateHz + ENDING_SECONDS >= durationSeconds) return;
    const { size } = await stat(path);
    if (
      size < TAIL_BYTES ||
      isPipe(path) ||
      (await readRange(path, { startByte: size - TAIL_BYTES, byteCount: TAIL_BYTES })).some(Boolean)
    )
      return;
    throw new InputError(`${path}: cut off or damaged; it turns to zeros after ${lastSeconds.toFixed(1)} s`);
  }
}
