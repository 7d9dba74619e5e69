// A live camera's frames, the same as a file of its stream would give, and a tape of the stream beside them.
import type { CameraSensor } from '../../core/evidence.js';
import type { Frame } from '../../core/frame.js';
import { ByteReader, EndOfStream } from '../byte-reader.js';
import { codingOf } from '../colour-coding.js';
import { GreyConverter } from '../false-colour.js';
import { NutReader, type NutStream } from '../nut.js';
import { MAX_PIXELS, tooManyPixels } from '../picture.js';
import { RawFrame } from '../raw-frame.js';
import { ColourConverter } from '../true-colour.js';
import { startPictures } from '../video-file.js';
import { LONG_PROBE_SECONDS, type MediaOrigin, type MediaWishes } from './input-arguments.js';
import { LiveInput } from './live-input.js';
import { tapeMatroska } from './matroska.js';
import { labelOf } from './origin.js';
import type { Pace } from './pace.js';
import { Tape } from './tape.js';

/** What a first try at a stream can show that the next should do. */
interface Approach extends MediaWishes {
  readonly mayBeInterlaced: boolean;
  /** Its own packets cannot be kept, so the tape gets a cheap encoding of its pictures. */
  readonly encodesTape: boolean;
}

/** Keeps both outputs' times above 0, so that FFmpeg shifts neither. */
const ORIGIN_SECONDS = 10;
const UNTIMED_CONTAINERS = /^(mpjpeg|mjpeg|\w+_pipe|h264|hevc|m4v)$/;
/** 1 for a packet with no time. It has no comma, which FFmpeg 4.4 cannot escape here. */
const IS_UNTIMED = 'not(PTS+2^63)';
/** Matroska refuses such a packet, and an RTSP stream's first may be one. This stops at a loop's end. */
const FILL_TIMES = ['-bsf:v', `setts=pts=DTS*${IS_UNTIMED}+PTS*not(${IS_UNTIMED}):dts=DTS`];
const CHEAP_CODECS = { thermal: ['-c:v', 'ffvhuff'], visible: ['-c:v', 'mjpeg', '-q:v', '3'] };

export class LiveVideo {
  /** In Matroska. It and the next are known once the first frame has come. */
  tape = new Tape();
  /** Whether every browser plays what is on the tape. */
  isTapePlayable = false;

  constructor(
    private readonly origin: MediaOrigin,
    private readonly sensor: CameraSensor,
    private readonly wishes: MediaWishes,
  ) {}

  /** Those that `pace` admits. It throws unless a recording has come to its end. */
  async *frames(pace: Pace, signal: AbortSignal): AsyncGenerator<Frame, void> {
    const { kind } = this.origin;
    const isReadOnce = kind === 'pipe' || kind === 'stdin';
    let approach: Approach | undefined = {
      ...this.wishes,
      mayBeInterlaced: isReadOnce || kind === 'file',
      encodesTape: isReadOnce,
    };
    while (approach) approach = yield* this.attempt(approach, !isReadOnce, pace, signal);
  }

  /** Returns a better approach if it finds one before the first frame. */
  private async *attempt(
    approach: Approach,
    canRetry: boolean,
    pace: Pace,
    signal: AbortSignal,
  ): AsyncGenerator<Frame, Approach | undefined> {
    signal.throwIfAborted();
    const label = labelOf(this.origin);
    const offset = ['-output_ts_offset', `${ORIGIN_SECONDS}`];
    const input = new LiveInput(this.origin, 'video', approach, {
      first: offset,
      second: [...this.tapeArguments(approach), ...offset, 'pipe:3'],
    });
    const { described } = startPictures(input, label, approach.mayBeInterlaced);
    const ffmpeg = input.ffmpeg!;
    const abort = (): Promise<void> => ffmpeg.stop();
    signal.addEventListener('abort', abort);
    this.tape = new Tape();
    // The frames' ending says why the tape ended.
    const taping = tapeMatroska(ffmpeg.secondOutput, this.tape).catch(() => {});
    const better = (): Approach | undefined => (canRetry ? improved(approach, input) : undefined);
    let readSeconds: number | undefined;
    try {
      const nut = new NutReader(new ByteReader(ffmpeg.child.stdout[Symbol.asyncIterator]()));
      const stream = await nut.readHeader();
      if (stream.width * stream.height > MAX_PIXELS) throw tooManyPixels(label);
      await described;
      if (better()) return better();
      this.isTapePlayable =
        !approach.encodesTape && /^h264\b.*, yuvj?420p[(,]/.test(input.takenVideo) && !isInterlaced(input);
      pace.supply = input.supply;
      const raw = new RawFrame(stream, codingOf(input.sentStream));
      const toFrame = this.converter(raw, stream);
      for (let index = 0; ; index++) {
        pace.ask();
        const timeSeconds = await nut.readFrame(raw.bytes);
        readSeconds = timeSeconds - ORIGIN_SECONDS;
        if (await pace.admit(timeSeconds)) yield toFrame(index, timeSeconds);
      }
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof EndOfStream)) throw error;
      const failure = await ffmpeg.failure();
      await taping;
      if (readSeconds === undefined && better()) return better();
      input.checkEnding(failure, readSeconds);
      return undefined;
    } finally {
      signal.removeEventListener('abort', abort);
      await ffmpeg.stop();
    }
  }

  private tapeArguments({ encodesTape, loop }: Approach): string[] {
    const copy = ['-c:v', 'copy', ...(loop && this.origin.kind === 'file' ? [] : FILL_TIMES)];
    const codec = encodesTape ? [...CHEAP_CODECS[this.sensor], '-threads', '1', '-enc_time_base', '1/1000'] : copy;
    const container = ['-f', 'matroska', '-live', '1', '-write_crc32', '0', '-cluster_time_limit', '250'];
    return [
      '-map',
      '0:V:0',
      '-map_metadata',
      '-1',
      '-map_chapters',
      '-1',
      ...codec,
      ...container,
      '-flush_packets',
      '1',
    ];
  }

  private converter(raw: RawFrame, { width, height }: NutStream): (index: number, timeSeconds: number) => Frame {
    const grey = new GreyConverter();
    const colour = this.sensor === 'visible' ? new ColourConverter({ width, height }) : undefined;
    return (index, timeSeconds): Frame => {
      const picture = raw.toPicture(timeSeconds);
      return { index, timeSeconds, width, height, ...(colour?.convert(picture) ?? { pixels: grey.convert(picture) }) };
    };
  }
}

function isInterlaced({ takenVideo }: LiveInput): boolean {
  return /(top|bottom) (coded )?first/.test(takenVideo);
}

function improved(approach: Approach, input: LiveInput): Approach | undefined {
  const { container, takenVideo, isRotated, complaints, isRecording } = input;
  const isUncopiable =
    isRotated || takenVideo.startsWith('rawvideo') || /\[(matroska|setts) @.*\[error\]/.test(complaints);
  const lacksKeyFrame = /Could not find codec parameters.*\(Video/.test(complaints) && !input.sentStream;
  const changes: Partial<Approach> = {
    ...(!approach.clock && !isRecording && UNTIMED_CONTAINERS.test(container) && { clock: 'arrival' }),
    ...(!approach.mayBeInterlaced && isInterlaced(input) && { mayBeInterlaced: true }),
    ...(!approach.probeSeconds && lacksKeyFrame && { probeSeconds: LONG_PROBE_SECONDS }),
    ...(!approach.encodesTape && isUncopiable && !lacksKeyFrame && { encodesTape: true }),
  };
  return Object.keys(changes).length > 0 ? { ...approach, ...changes } : undefined;
}
