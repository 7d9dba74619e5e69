import { InputError } from '../core/errors.js';
import type { CameraSensor } from '../core/evidence.js';
import type { Frame } from '../core/frame.js';
import { type Colouring, GreyConverter } from './false-colour.js';
import { inspect, isStill, listStills } from './files.js';
import { MissingStreamError } from './media-input.js';
import type { Picture, PictureSource, Size } from './picture.js';
import { isPipe } from './pipe.js';
import { guessSensor, isBlank } from './sensor-guess.js';
import { Stills } from './stills.js';
import { ColourConverter } from './true-colour.js';
import { VideoFile } from './video-file.js';

export type { Colouring } from './false-colour.js';
export { type VideoFormat, writeVideo } from './write-video.js';

export const DEFAULT_FRAME_RATE_HZ = 30;
/** How much of a blank start is held back while waiting for a picture that tells the sensor. */
const MOST_HELD = { seconds: 3, pixels: 2 ** 26 };

export interface VideoOptions {
  /** Worked out from the content if left out. A thermal camera's frames are grey; a colour camera's keep their colour. */
  readonly sensor?: CameraSensor | undefined;
  /** The rate of stills, which have no timestamps. A video file's own timestamps always hold. */
  readonly frameRateHz?: number | undefined;
  /** Aborting ends the decoder even while it waits for data. */
  readonly signal?: AbortSignal | undefined;
}

/** Can be iterated once. A frame's pixels last until the next is asked for. */
export interface Video extends Size, AsyncIterable<Frame> {
  readonly kind: 'video' | 'stills';
  readonly sensor: CameraSensor;
  /** What the sensor was told by, unless it was given. */
  readonly sensorReason: string | undefined;
  /** From the content. A video that starts grey or black changes this when colour appears. */
  readonly colouring: Colouring;
  /** As the file declares them, if it does. The rate is an average: use each frame's time. */
  readonly durationSeconds: number | undefined;
  readonly beganUnixSeconds: number | undefined;
  readonly frameCount: number | undefined;
  readonly frameRateHz: number | undefined;
  /** When the file's sound track starts, on the frames' clock. `undefined` if it has none, or comes by a pipe. */
  readonly soundtrackOffsetSeconds: number | undefined;
  /** Needed only if the frames are never iterated: a loop closes the video however it ends. */
  close(): Promise<void>;
}

/** Opens a video file, a still or a folder of frames. A file that is cut off throws after its last good frame. */
export async function openVideo(path: string, options: VideoOptions = {}): Promise<Video> {
  const source = await openSource(path, options);
  const { pictures } = source;
  const { opening, fault } = await readOpening(pictures, options.sensor === undefined).catch((error) => {
    if (!(error instanceof MissingStreamError && isPipe(path))) throw error;
    throw new InputError(`${error.message}; for sound in a pipe, give --sensor audio`);
  });
  const telling = opening.at(-1)!;
  const { width, height } = telling;
  const isPhoto = source instanceof Stills && source.frameCount === 1;
  const { sensor, reason } = options.sensor
    ? { sensor: options.sensor, reason: undefined }
    : guessSensor(telling, isPhoto);
  if (sensor === 'thermal' && !options.sensor && source.hasLostDepth) {
    await pictures.return();
    return Object.assign(await openVideo(path, { ...options, sensor }), { sensorReason: reason });
  }
  const grey = new GreyConverter();
  // So that the colouring is known before the first frame is asked for.
  if (sensor === 'thermal') grey.convert(opening[0]!);
  const colour = sensor === 'visible' ? new ColourConverter({ width, height }) : undefined;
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
    sensorReason: reason,
    get colouring(): Colouring {
      return colour ? 'natural colour' : grey.colouring;
    },
    width,
    height,
    durationSeconds: source.durationSeconds,
    beganUnixSeconds: source.beganUnixSeconds,
    frameCount: source.frameCount,
    frameRateHz: source.frameRateHz,
    soundtrackOffsetSeconds: source.hasSoundtrack && !isPipe(path) ? 0 - source.startSeconds! : undefined,
    close,
    async *[Symbol.asyncIterator](): AsyncGenerator<Frame, void> {
      let index = 0;
      try {
        while (opening.length > 0) yield toFrame(opening.shift()!, index++);
        if (fault) throw fault;
        for await (const picture of pictures) yield toFrame(picture, index++);
      } finally {
        await close();
      }
    },
  };
}

/** The first picture, and if asked those up to the first that is not blank. A fault after the first waits its turn. */
async function readOpening(
  pictures: PictureSource['pictures'],
  pastBlanks: boolean,
): Promise<{ opening: Picture[]; fault?: unknown }> {
  const opening = [(await pictures.next()).value as Picture];
  for (let last = opening[0]!; pastBlanks && isBlank(last); ) {
    if (last.timeSeconds >= MOST_HELD.seconds || (opening.length + 1) * last.luma.length > MOST_HELD.pixels) break;
    opening[opening.length - 1] = structuredClone(last);
    try {
      const { value } = await pictures.next();
      if (!value) break;
      opening.push(value);
      last = value;
    } catch (fault) {
      return { opening, fault };
    }
  }
  return { opening };
}

async function openSource(
  path: string,
  { frameRateHz = DEFAULT_FRAME_RATE_HZ, signal, sensor }: VideoOptions,
): Promise<PictureSource> {
  if (!(frameRateHz > 0 && Number.isFinite(frameRateHz))) throw new InputError('the frame rate must be above 0');
  if ((await inspect(path)) === 'file')
    return isStill(path) ? new Stills([path], frameRateHz, sensor === 'thermal') : new VideoFile(path, { signal });
  const stills = await listStills(path);
  if (stills.length === 0) throw new InputError(`${path}: the folder holds no recording`);
  return new Stills(stills, frameRateHz, sensor === 'thermal');
}
