// Opens a recording's sources, passes their content on, and keeps count of it.
import { InputError } from '../core/errors.js';
import type { Frame } from '../core/frame.js';
import type { SoundChunk } from '../core/sound.js';
import { type Audio, openAudio } from '../sources/audio.js';
import { MissingStreamError } from '../sources/media-input.js';
import { openVideo, type Video } from '../sources/video.js';
import type { Models } from './models.js';
import type { Progress, RecordingSettings, Watchable } from './types.js';

const PROGRESS_INTERVAL_MS = 100;

export class Reading {
  video: Video | undefined;
  audio: Audio | undefined;
  /** The video has a sound track that cannot be decoded. */
  soundtrackFailed = false;
  frameCount = 0;
  soundSeconds = 0;
  private lastFrameSeconds = 0;
  private nextReportMs = 0;

  /** `audioPath` is a file of sound that goes with the video. */
  constructor(
    private readonly source: string,
    private readonly audioPath: string | undefined,
    private readonly options: RecordingSettings & Watchable,
  ) {}

  /** The video's, if there is one. Its last frame is taken to last as long as the average one. */
  get durationSeconds(): number {
    if (!this.video) return this.soundSeconds;
    return this.frameCount > 1 ? (this.lastFrameSeconds * this.frameCount) / (this.frameCount - 1) : 0;
  }

  /** Call `close` even if this throws. */
  async open(models: Models): Promise<void> {
    const { source, audioPath } = this;
    const { sensor, soundtrack = true, frameRateHz, signal } = this.options;
    if (sensor !== 'audio') {
      this.video = await openVideo(source, { frameRateHz, signal }).catch((error) => {
        if (error instanceof MissingStreamError && sensor === undefined && audioPath === undefined) return undefined;
        throw error;
      });
    }
    const isAskedFor = !this.video || audioPath !== undefined;
    if (!isAskedFor && !(soundtrack && this.video?.soundtrackOffsetSeconds !== undefined)) return;
    const { rateHz } = await models.sound();
    this.audio = await openAudio(audioPath ?? source, { rateHz, signal }).catch((error) => {
      if (isAskedFor || !(error instanceof InputError)) throw error;
      this.soundtrackFailed = true;
      return undefined;
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.video?.close(), this.audio?.close()]);
  }

  async *frames(video: Video): AsyncGenerator<Frame, void> {
    for await (const frame of video) {
      if (this.options.sensor === undefined && video.colouring === 'natural colour') {
        const alternative = this.audio ? ', or --sensor audio for its sound alone' : '';
        throw new InputError(
          `${this.source}: looks like natural colour, and only thermal can be read; pass --sensor thermal if it is thermal${alternative}`,
        );
      }
      this.frameCount++;
      this.lastFrameSeconds = frame.timeSeconds;
      this.reportNowAndThen();
      yield frame;
    }
  }

  /** On the scene's clock, which starts with the first picture if there is one. */
  async *chunks(audio: Audio, onChunk: (chunk: SoundChunk) => void): AsyncGenerator<SoundChunk, void> {
    const { audioOffsetSeconds = 0, thermalOffsetSeconds = 0 } = this.options;
    const ownOffsetSeconds = (this.audioPath ?? this.source) === this.source ? this.video?.soundtrackOffsetSeconds : 0;
    // A codec's delay puts the tracks of one file a few hundredths apart, which is not worth moving every second for.
    const offsetSeconds =
      Math.trunc((ownOffsetSeconds ?? 0) * 10) / 10 + (this.video ? audioOffsetSeconds - thermalOffsetSeconds : 0);
    for await (const { timeSeconds, rateHz, samples } of audio) {
      this.soundSeconds = timeSeconds + samples.length / rateHz;
      this.reportNowAndThen();
      const chunk = { timeSeconds: timeSeconds + offsetSeconds, rateHz, samples };
      onChunk(chunk);
      yield chunk;
    }
  }

  report(stage: Progress['stage']): void {
    const { source, video, audio } = this;
    const readSeconds = video ? this.lastFrameSeconds : this.soundSeconds;
    this.options.onProgress?.({ source, stage, readSeconds, durationSeconds: (video ?? audio)?.durationSeconds });
  }

  private reportNowAndThen(): void {
    if (performance.now() < this.nextReportMs) return;
    this.nextReportMs = performance.now() + PROGRESS_INTERVAL_MS;
    this.report('detecting');
  }
}
