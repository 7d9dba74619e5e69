// Opens a recording's sources, passes their content on, and keeps count of it.
import { InputError } from '../core/errors.js';
import type { CameraSensor, Sensor } from '../core/evidence.js';
import type { SoundChunk } from '../core/sound.js';
import { type Audio, openAudio } from '../sources/audio.js';
import { inspect } from '../sources/files.js';
import { MissingStreamError } from '../sources/media-input.js';
import { openVideo, type Video } from '../sources/video.js';
import { CameraReading } from './camera-reading.js';
import type { Models } from './models.js';
import { reconsiderPhoto } from './photo-subject.js';
import type { RadioReading } from './radio-reading.js';
import { hasMediaName, isRadio } from './recognition.js';
import { offsetOf, type SensorFile } from './scene-files.js';
import type { Progress, RecordingSettings, Watchable } from './types.js';

const PROGRESS_INTERVAL_MS = 100;

export class Reading {
  readonly cameras: CameraReading[] = [];
  /** The file that is heard, or whose sound track cannot be decoded: then there is no `audio`. */
  soundSource: string | undefined;
  audio: Audio | undefined;
  soundSeconds = 0;
  radio: RadioReading | undefined;
  private nextReportMs = 0;

  constructor(
    private readonly files: readonly SensorFile[],
    private readonly options: RecordingSettings & Watchable,
  ) {}

  /** The one whose clock the scene keeps. Known once it is open. */
  get sensor(): Sensor {
    return this.cameras[0]?.video.sensor ?? (this.audio ? 'audio' : 'rf');
  }

  /** Call `close` even if this throws. */
  async open(models: Models): Promise<void> {
    const { options, cameras } = this;
    const { soundtrack = true, signal } = options;
    for (const { path, sensor } of this.files) {
      if (sensor === 'rf' || (sensor === undefined && (await isRadio(path, options)))) {
        const startSeconds = offsetOf('rf', options) - offsetOf(this.files[0]!.sensor ?? 'rf', options);
        const { RadioReading } = await import('./radio-reading.js');
        this.radio = await RadioReading.open(path, startSeconds, { ...options.iq, signal });
        continue;
      }
      const video = sensor !== 'audio' && (await this.picturesOf(path, sensor, models));
      if (!video) this.soundSource = path;
      else {
        const first = cameras[0]?.video ?? video;
        cameras.push(new CameraReading(path, video, offsetOf(video.sensor, options) - offsetOf(first.sensor, options)));
      }
    }
    const isAskedFor = this.soundSource !== undefined;
    if (soundtrack)
      this.soundSource ??= cameras.find(({ video }) => video.soundtrackOffsetSeconds !== undefined)?.source;
    if (this.soundSource === undefined) return;
    const { rateHz } = await models.sound();
    this.audio = await openAudio(this.soundSource, { rateHz, signal }).catch((error) => {
      if (isAskedFor || !(error instanceof InputError)) throw error;
      return undefined;
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.cameras.map(({ video }) => video.close()), this.audio?.close()]);
  }

  /** On the scene's clock, which starts with the first picture if there is one. */
  async *chunks(audio: Audio, onChunk: (chunk: SoundChunk) => void): AsyncGenerator<SoundChunk, void> {
    const offsetSeconds = this.soundStartSeconds();
    for await (const { timeSeconds, rateHz, samples } of audio) {
      this.soundSeconds = timeSeconds + samples.length / rateHz;
      this.reportNowAndThen();
      const chunk = { timeSeconds: timeSeconds + offsetSeconds, rateHz, samples };
      onChunk(chunk);
      yield chunk;
    }
  }

  report(stage: Progress['stage']): void {
    const [camera] = this.cameras;
    const readSeconds = camera?.lastFrameSeconds ?? (this.audio ? this.soundSeconds : this.radio!.readSeconds);
    const durationSeconds = (camera?.video ?? this.audio ?? this.radio)?.durationSeconds;
    this.options.onProgress?.({ source: this.files[0]!.path, stage, readSeconds, durationSeconds });
  }

  reportNowAndThen(): void {
    if (performance.now() < this.nextReportMs) return;
    this.nextReportMs = performance.now() + PROGRESS_INTERVAL_MS;
    this.report('detecting');
  }

  /** `undefined` for a file of no given sensor that holds only sound. */
  private async picturesOf(path: string, sensor: CameraSensor | undefined, models: Models): Promise<Video | undefined> {
    const { frameRateHz, signal } = this.options;
    let video: Video;
    try {
      video = await openVideo(path, { sensor, frameRateHz, signal });
    } catch (error) {
      if (sensor !== undefined) throw error;
      if (error instanceof MissingStreamError) return undefined;
      if (!(error instanceof InputError) || hasMediaName(path) || (await inspect(path)) === 'folder') throw error;
      throw new InputError(`${error.message}; for headerless I/Q, give --rf-format and --rate`);
    }
    return sensor ? video : reconsiderPhoto(path, video, models, signal);
  }

  private soundStartSeconds(): number {
    const { cameras, options } = this;
    if (!cameras[0]) return 0;
    const owner = cameras.find(({ source }) => source === this.soundSource);
    // A codec's delay puts the tracks of one file a few hundredths apart, which is not worth moving every second for.
    const delaySeconds = Math.trunc((owner?.video.soundtrackOffsetSeconds ?? 0) * 10) / 10;
    // A sound track began with its own video, unless it is given a time of its own.
    const beganSeconds = options.audioOffsetSeconds ?? (owner ? offsetOf(owner.video.sensor, options) : 0);
    return delaySeconds + beganSeconds - offsetOf(cameras[0].video.sensor, options);
  }
}
