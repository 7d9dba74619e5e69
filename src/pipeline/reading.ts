// Opens a recording's sources, passes their content on, and keeps count of it.
import { InputError } from '../core/errors.js';
import type { CameraSensor, Sensor } from '../core/evidence.js';
import type { SoundChunk } from '../core/sound.js';
import { type Audio, openAudio } from '../sources/audio.js';
import { inspect } from '../sources/files.js';
import { MissingStreamError } from '../sources/media-input.js';
import { openVideo, type Video } from '../sources/video.js';
import { CameraReading } from './camera-reading.js';
import { runCamera } from './frames.js';
import { lineUp, type SensorClock } from './line-up.js';
import type { Models } from './models.js';
import { reconsiderPhoto } from './photo-subject.js';
import type { RadioReading } from './radio-reading.js';
import { hasMediaName, isRadio } from './recognition.js';
import { placeCamera, type SensorRun } from './scene.js';
import type { SensorFile } from './scene-files.js';
import { runMicrophone } from './sound.js';
import type { Progress, RecordingSettings, Watchable } from './types.js';

const PROGRESS_INTERVAL_MS = 100;

export class Reading {
  readonly cameras: CameraReading[] = [];
  /** The file that is heard, or whose sound track cannot be decoded: then there is no `audio`. */
  soundSource: string | undefined;
  audio: Audio | undefined;
  soundSeconds = 0;
  radio: RadioReading | undefined;
  /** What was made of the start times that the files state. */
  clockNotes: readonly string[] = [];
  private soundStartSeconds = 0;
  private nextReportMs = 0;

  constructor(
    private readonly files: readonly SensorFile[],
    private readonly options: RecordingSettings & Watchable,
  ) {}

  /** Known once it is open. */
  get sensors(): Sensor[] {
    const others = [this.audio && ('audio' as const), this.radio && ('rf' as const)];
    return [...this.cameras.map(({ video }) => video.sensor), ...others.filter((sensor) => sensor !== undefined)];
  }

  /** The one whose clock the scene keeps. */
  get sensor(): Sensor {
    return this.sensors[0]!;
  }

  /** Call `close` even if this throws. */
  async open(models: Models): Promise<void> {
    const { options, cameras } = this;
    const { signal } = options;
    for (const { path, sensor } of this.files) {
      if (sensor === 'rf' || (sensor === undefined && (await isRadio(path, options)))) {
        const { RadioReading } = await import('./radio-reading.js');
        this.radio = await RadioReading.open(path, { ...options.iq, signal });
        continue;
      }
      const video = sensor !== 'audio' && (await this.picturesOf(path, sensor, models));
      if (!video) this.soundSource = path;
      else cameras.push(new CameraReading(path, video));
    }
    await this.openSound(models);
    this.lineUp();
  }

  private async openSound(models: Models): Promise<void> {
    const { cameras } = this;
    const { soundtrack = true, signal } = this.options;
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

  /** Every source through its detector, on the scene's clock, in the order of `sensors`. */
  async runs(models: Models, onChunk?: (chunk: SoundChunk) => void): Promise<SensorRun[]> {
    const { cameras, audio, radio, options } = this;
    const onRead = (): void => this.reportNowAndThen();
    const runs: SensorRun[] = [];
    for (const [place, camera] of cameras.entries()) {
      const run = runCamera(camera.frames(onRead), await models.camera(camera.video.sensor), options);
      runs.push(placeCamera(run, camera, place, cameras.length));
    }
    if (audio) runs.push(runMicrophone(this.chunks(audio, onChunk), await models.sound(), options));
    if (radio) runs.push(radio.run(await models.radio(), options, onRead));
    return runs;
  }

  /** On the scene's clock, which starts with the first picture if there is one. */
  private async *chunks(audio: Audio, onChunk?: (chunk: SoundChunk) => void): AsyncGenerator<SoundChunk, void> {
    for await (const { timeSeconds, rateHz, samples } of audio) {
      this.soundSeconds = timeSeconds + samples.length / rateHz;
      this.reportNowAndThen();
      const chunk = { timeSeconds: timeSeconds + this.soundStartSeconds, rateHz, samples };
      onChunk?.(chunk);
      yield chunk;
    }
  }

  report(stage: Progress['stage']): void {
    const [camera] = this.cameras;
    const readSeconds = camera?.lastFrameSeconds ?? (this.audio ? this.soundSeconds : this.radio!.readSeconds);
    const durationSeconds = (camera?.video ?? this.audio ?? this.radio)?.durationSeconds;
    this.options.onProgress?.({ source: this.files[0]!.path, stage, readSeconds, durationSeconds });
  }

  private reportNowAndThen(): void {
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

  private lineUp(): void {
    const { cameras, audio, radio, options } = this;
    const owner = cameras.find(({ source }) => source === this.soundSource);
    const { startOf, notes } = lineUp(
      [
        ...cameras.map(({ video }): SensorClock => [video.sensor, video]),
        ...(audio && !owner ? [['audio', audio] as const] : []),
        ...(radio ? [['rf', radio] as const] : []),
      ],
      options,
    );
    this.clockNotes = notes;
    for (const camera of cameras) camera.startSeconds = startOf(camera.video.sensor);
    if (radio) radio.startSeconds = startOf('rf');
    // A codec's delay puts the tracks of one file a few hundredths apart, which is not worth moving every second for.
    const delaySeconds = Math.trunc((owner?.video.soundtrackOffsetSeconds ?? 0) * 10) / 10;
    // A sound track began with its own video, unless it is given a time of its own.
    const followsVideo = owner && options.audioOffsetSeconds === undefined;
    this.soundStartSeconds = delaySeconds + (followsVideo ? owner.startSeconds : startOf('audio'));
  }
}
