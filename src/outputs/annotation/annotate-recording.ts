import { writeFile } from 'node:fs/promises';
import type { Detection } from '../../core/evidence.js';
import { DEFAULT_FRAME_RATE_HZ, openVideo, type Video, type VideoOptions } from '../../sources/video.js';
import { StillCanvas, VideoCanvas } from './canvas.js';
import { DisplayRange, type Picture } from './display-range.js';
import { drawOverlay, type Notice } from './overlay.js';
import { encodeTimedVideo, type TimedPlanes } from './timed-encoder.js';

export interface AnnotationJob {
  readonly source: string;
  readonly videoOptions: VideoOptions;
  /** In frame order. */
  readonly detections: AsyncGenerator<Detection>;
  readonly notices: readonly Notice[];
  /** One of these two is written: the picture if the recording is a lone still. */
  readonly videoPath: string;
  readonly picturePath: string;
  /** Sees each frame before anything is drawn on it. */
  readonly onPicture: (picture: Picture) => Promise<void>;
}

export interface Annotated {
  readonly kind: 'video' | 'picture';
  readonly frameCount: number;
  /** To the end of the last frame; 0 for a lone frame. */
  readonly durationSeconds: number;
}

interface Moment {
  readonly picture: Picture;
  readonly detections: readonly Detection[];
  readonly notices: readonly Notice[];
}

/** Decodes a recording and writes it with its findings drawn on. */
export async function annotateRecording(job: AnnotationJob): Promise<Annotated> {
  const video = await openVideo(job.source, job.videoOptions);
  try {
    if (video.kind === 'stills' && video.frameCount === 1) {
      for await (const { picture, detections, notices } of momentsOf(video, job)) {
        const canvas = await StillCanvas.of(picture);
        drawOverlay(canvas, detections, notices);
        await writeFile(job.picturePath, await canvas.png());
      }
      return { kind: 'picture', frameCount: 1, durationSeconds: 0 };
    }

    const canvas = new VideoCanvas(video);
    let last = { index: 0, timeSeconds: 0 };
    async function* drawnFrames(): AsyncGenerator<TimedPlanes> {
      for await (const { picture, detections, notices } of momentsOf(video, job)) {
        canvas.show(picture);
        drawOverlay(canvas, detections, notices);
        last = picture;
        yield { timeSeconds: picture.timeSeconds, planes: canvas.planes };
      }
    }
    const frameRateHz = video.frameRateHz ?? DEFAULT_FRAME_RATE_HZ;
    await encodeTimedVideo(job.videoPath, { width: canvas.width, height: canvas.height, frameRateHz }, drawnFrames());
    const frameCount = last.index + 1;
    return { kind: 'video', frameCount, durationSeconds: (last.timeSeconds * frameCount) / Math.max(1, last.index) };
  } finally {
    await video.close();
    await job.detections.return(undefined);
  }
}

/** Each frame with the findings that belong on it. */
async function* momentsOf(video: Video, job: AnnotationJob): AsyncGenerator<Moment> {
  const range = new DisplayRange();
  const comingNotices = job.notices.toSorted((a, b) => shownFromSeconds(b) - shownFromSeconds(a));
  let notices: Notice[] = [];
  let next = await job.detections.next();
  for await (const frame of video) {
    job.videoOptions.signal?.throwIfAborted();
    const picture = range.apply(frame);
    await job.onPicture(picture);

    const detections: Detection[] = [];
    for (; !next.done && next.value.frame <= frame.index; next = await job.detections.next()) {
      detections.push(next.value);
    }
    while (comingNotices.length > 0 && shownFromSeconds(comingNotices.at(-1)!) <= frame.timeSeconds) {
      notices.push(comingNotices.pop()!);
    }
    notices = notices.filter((notice) => notice.endSeconds >= frame.timeSeconds);
    yield { picture, detections, notices };
  }
}

/** An incident's banner comes up when a live station would have raised the alarm. */
function shownFromSeconds(notice: Notice): number {
  return notice.type === 'incident' ? notice.alertedSeconds : notice.startSeconds;
}
