import type { Frame } from '../core/frame.js';
import type { Video } from '../sources/video.js';
import type { CameraSummary } from './types.js';

/** Passes one camera's frames on, and keeps count of them. */
export class CameraReading {
  /** The time of its first picture, on the scene's clock. */
  startSeconds = 0;
  lastFrameSeconds = 0;
  private frameCount = 0;

  constructor(
    readonly source: string,
    readonly video: Video,
  ) {}

  async *frames(onFrame: () => void): AsyncGenerator<Frame, void> {
    for await (const frame of this.video) {
      this.frameCount++;
      this.lastFrameSeconds = frame.timeSeconds;
      onFrame();
      yield frame;
    }
  }

  summary(givenRateHz: number | undefined): CameraSummary {
    const { source, frameCount, lastFrameSeconds } = this;
    const { sensor, colouring, width, height, kind, frameRateHz } = this.video;
    // The last frame is taken to last as long as the average one.
    const durationSeconds = frameCount > 1 ? (lastFrameSeconds * frameCount) / (frameCount - 1) : 0;
    const assumedFrameRateHz =
      kind === 'stills' && frameCount > 1 && givenRateHz === undefined ? frameRateHz : undefined;
    return { sensor, source, colouring, width, height, frameCount, durationSeconds, assumedFrameRateHz };
  }
}
