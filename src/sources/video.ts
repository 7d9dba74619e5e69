import { InputError } from '../core/errors.js';
import type { Frame } from '../core/frame.js';
import { type Colouring, GreyConverter } from './false-colour.js';
import { inspect, isStill, listStills } from './files.js';
import type { Picture, PictureSource, Size } from './picture.js';
import { Stills } from './stills.js';
import { ColourConverter } from './true-colour.js';
import { VideoFile } from './video-file.js';

export type { Colouring } from './false-colour.js';
export { type VideoFormat, writeVideo } from './write-video.js';

export const DEFAULT_FRAME_RATE_HZ = 30;

export interface VideoOptions {
  /** Worked out from the content if left out. A thermal camera's frames are grey; a colour camera's keep their colour. */
  readonly sensor?: 'thermal' | 'visible' | undefined;
  /** The rate of stills, which have no timestamps. A video file's own timestamps always hold. */
  readonly frameRateHz?: number | undefined;
  /** Aborting ends the decoder even while it waits for data. */
  readonly signal?: AbortSignal | undefined;
}

/** Can be iterated once. A frame's pixels last until the next is asked for. */
export interface Video extends Size, AsyncIterable<Frame> {
  readonly kind: 'video' | 'stills';
  readonly sensor: 'thermal' | 'visible';
  /** From the content. A video that starts grey or black changes this when colour appears. */
  readonly colouring: Colouring;
  /** As the file declares them, if it does. The rate is an average: use each frame's time. */
  readonly durationSeconds: number | undefined;
  readonly frameCount: number | undefined;
  readonly frameRateHz: number | undefined;
  /** When the file's sound track starts, on the frames' clock. `undefined` if it has none. */
  readonly soundtrackOffsetSeconds: number | undefined;
  /** Needed only if the frames are never iterated: a loop closes the video however it ends. */
  close(): Promise<void>;
}

/** Opens a video file, a still or a folder of frames. A file that is cut off throws after its last good frame. */
export async function openVideo(path: string, options: VideoOptions = {}): Promise<Video> {
  const source = await openSource(path, options);
  const { pictures } = source;
  const first = (await pictures.next()).value as Picture;
  const { width, height } = first;
  const grey = new GreyConverter();
  if (options.sensor !== 'visible') grey.convert(first);
  const sensor = options.sensor ?? (grey.colouring === 'natural colour' ? 'visible' : 'thermal');
  const colour = sensor === 'visible' ? new ColourConverter(first) : undefined;
  const toFrame = (picture: Picture, index: number): Frame => ({
    index,
    timeSeconds: picture.timeSeconds,
    width,
    height,
    ...(colour ? colour.convert(picture) : { pixels: grey.convert(picture) }),
  });
  const close = async (): Promise<void> => void (await pictures.return());
  return {
    kind: source instanceof Stills ? 'stills' : 'video',
    sensor,
    get colouring(): Colouring {
      return colour ? 'natural colour' : grey.colouring;
    },
    width,
    height,
    durationSeconds: source.durationSeconds,
    frameCount: source.frameCount,
    frameRateHz: source.frameRateHz,
    soundtrackOffsetSeconds: source.hasSoundtrack ? 0 - source.startSeconds! : undefined,
    close,
    async *[Symbol.asyncIterator](): AsyncGenerator<Frame, void> {
      let index = 0;
      try {
        yield toFrame(first, index);
        for await (const picture of pictures) {
          yield toFrame(picture, ++index);
        }
      } finally {
        await close();
      }
    },
  };
}

async function openSource(
  path: string,
  { frameRateHz = DEFAULT_FRAME_RATE_HZ, signal, sensor }: VideoOptions,
): Promise<PictureSource> {
  if (!(frameRateHz > 0 && Number.isFinite(frameRateHz))) throw new InputError('the frame rate must be above 0');
  if ((await inspect(path)) === 'file')
    return isStill(path) ? new Stills([path], frameRateHz, sensor === 'thermal') : new VideoFile(path, signal);
  const stills = await listStills(path);
  if (stills.length === 0) throw new InputError(`${path}: the folder holds no recording`);
  return new Stills(stills, frameRateHz, sensor === 'thermal');
}
