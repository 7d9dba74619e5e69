import { createWriteStream, mkdirSync, rmSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../core/errors.js';
import type { CameraSensor, Finding, Health, Incident, Sensor } from '../core/evidence.js';
import { isCamera } from '../core/evidence.js';
import { isDroneLink } from '../core/radio.js';
import type { SoundChunk } from '../core/sound.js';
import { isPipe } from '../sources/pipe.js';
import type { VideoOptions } from '../sources/video.js';
import { annotateRecording } from './annotation/annotate-recording.js';
import { DetectionSpool } from './detection-spool.js';
import type { OutputKind, RecordingPlan } from './plan.js';
import { annotationsOf, type RadioFindings } from './radio-findings.js';
import { type CameraReport, type Report, recordingPage } from './report/recording-page.js';
import { Snapshots } from './report/snapshots.js';
import { SoundDigest } from './report/sound-section.js';
import { ScoreLanes } from './report/timeline.js';
import { TrackDigest } from './report/track-digest.js';
import { cocoLines, motLines } from './result-formats.js';
import type { RecordingSummary } from './summary.js';
import { EncodingError, explainWriteFailure } from './write-failure.js';

/** Writes one recording's outputs. None appears under its own name until all are whole. */
export class RecordingWriter {
  private readonly spool: DetectionSpool;
  private readonly digest = new TrackDigest();
  private readonly sound = new SoundDigest();
  private readonly scores = new ScoreLanes();
  private readonly incidents: Incident[] = [];
  private readonly health: Health[] = [];

  /** `videoOptions` must be those that the recording was read with. `sceneSensors` share its timeline. */
  constructor(
    private readonly plan: RecordingPlan,
    private readonly sensor: Sensor,
    private readonly videoOptions: VideoOptions = {},
    private readonly sceneSensors: readonly Sensor[] = [sensor],
  ) {
    if (isCamera(sensor) && isPipe(plan.source))
      throw new InputError(`${plan.source}: --out reads a video twice, which a pipe does not allow; save it to a file`);
    this.spool = new DetectionSpool(join(plan.stagingDirectory, 'detections.jsonl'));
    try {
      mkdirSync(plan.stagingDirectory);
    } catch (error) {
      throw explainWriteFailure(error, plan.paths.report);
    }
  }

  /** Detections must come in frame order. Another camera's show on the timeline only. */
  add(finding: Finding): void {
    this.score(finding);
    if (finding.type === 'incident') this.incidents.push(finding);
    else if (finding.type === 'health') this.health.push(finding);
    else if (finding.type === 'window') this.sound.add(finding);
    else if (finding.type === 'detection' && finding.sensor === this.sensor) {
      if (!finding.runnerUp) this.digest.add(finding);
      try {
        this.spool.add(finding);
      } catch (error) {
        this.abort();
        throw explainWriteFailure(error, this.plan.paths.report);
      }
    }
  }

  hear(chunk: SoundChunk): void {
    this.sound.hear(chunk);
  }

  /** Reads the recording again to draw on it, then puts every file in place. On failure it leaves nothing. */
  async finish(signal?: AbortSignal, radio?: RadioFindings): Promise<RecordingSummary> {
    try {
      return await this.writeAll(signal, radio);
    } catch (error) {
      throw explainWriteFailure(error, error instanceof EncodingError ? this.plan.paths.video : this.plan.paths.report);
    } finally {
      this.abort();
    }
  }

  /** Drops what has not been put in place. Does nothing after `finish`. */
  abort(): void {
    rmSync(this.plan.stagingDirectory, { recursive: true, force: true, maxRetries: 3 });
    rmSync(this.staged('sigmf'), { force: true, maxRetries: 3 });
  }

  private score(finding: Finding): void {
    const { scores } = this;
    if (finding.type === 'detection' && !finding.runnerUp) {
      scores.add(finding.sensor, finding.class, finding.timeSeconds, finding.timeSeconds, finding.score);
    } else if (finding.type === 'window' && finding.scores) {
      for (const name of ['drone', 'helicopter'] as const)
        scores.add('audio', name, finding.startSeconds, finding.endSeconds, finding.scores[name]);
    } else if (finding.type === 'emitter' && isDroneLink(finding.kind)) {
      scores.add('rf', 'drone', finding.startSeconds, finding.endSeconds, finding.score);
    }
  }

  private staged(kind: OutputKind): string {
    // What SigMF metadata says of its data depends on the folder that it is written in.
    if (kind === 'sigmf') return `${this.plan.stagingDirectory}.sigmf-meta`;
    return join(this.plan.stagingDirectory, kind + extname(this.plan.paths[kind]));
  }

  private async writeAll(signal: AbortSignal | undefined, radio: RadioFindings | undefined): Promise<RecordingSummary> {
    const { sensor, incidents, health, sound } = this;
    const { source, paths } = this.plan;
    const othersEndSeconds = Math.max(
      this.scores.endSeconds,
      sound.endSeconds,
      radio ? radio.startSeconds + radio.durationSeconds : 0,
    );
    const seen = isCamera(sensor) ? await this.stageCameraFiles(sensor, othersEndSeconds, signal) : undefined;
    const durationSeconds = seen?.durationSeconds ?? othersEndSeconds;
    const soundSection = await sound.section();
    const page = recordingPage({
      source,
      sensor,
      durationSeconds,
      incidents,
      health,
      sceneSensors: this.sceneSensors,
      lanes: this.scores.lanes(this.sceneSensors, durationSeconds),
      camera: seen?.camera,
      soundSection,
      radio: radio && (await this.stageRadioFiles(radio)),
    });
    await writeFile(this.staged('report'), page);

    signal?.throwIfAborted();
    // The report goes last, so that its links never lead nowhere.
    const kinds = [...(seen?.kinds ?? []), ...(radio ? (['sigmf'] as const) : []), 'report'] as const;
    for (const each of kinds) {
      await rename(this.staged(each), paths[each]).catch((error) => {
        throw explainWriteFailure(error, paths[each]);
      });
    }
    return {
      source,
      sensor,
      reportPath: paths.report,
      paths: kinds.map((each) => paths[each]),
      durationSeconds,
      incidentCount: incidents.length,
      healthProblemCount: health.length,
    };
  }

  private async stageRadioFiles(radio: RadioFindings): Promise<Report['radio']> {
    const { writeSigmfAnnotations } = await import('../sources/iq/write-sigmf.js');
    const { radioSection } = await import('./report/radio-section.js');
    await writeSigmfAnnotations(this.staged('sigmf'), radio.iq, annotationsOf(radio));
    return { section: await radioSection(radio), annotationsPath: this.plan.paths.sigmf };
  }

  private async stageCameraFiles(
    sensor: CameraSensor,
    othersEndSeconds: number,
    signal: AbortSignal | undefined,
  ): Promise<{ kinds: OutputKind[]; durationSeconds: number; camera: CameraReport }> {
    const { spool, incidents, health } = this;
    const { source, paths } = this.plan;
    await pipeline(motLines(spool.winners()), createWriteStream(this.staged('mot')), { signal });
    await pipeline(cocoLines(spool.all()), createWriteStream(this.staged('coco')), { signal });

    const { tracks, complete } = this.digest.select();
    const snapshots = new Snapshots(tracks);
    const {
      kind,
      frameCount,
      durationSeconds: videoSeconds,
    } = await annotateRecording({
      source,
      videoOptions: { ...this.videoOptions, sensor, signal },
      detections: spool.winners(),
      notices: [...health, ...incidents],
      videoPath: this.staged('video'),
      picturePath: this.staged('picture'),
      onPicture: (picture) => snapshots.take(picture),
    });
    const durationSeconds = Math.max(videoSeconds, othersEndSeconds);
    const camera = {
      frameCount,
      tracks,
      hasEveryTrack: complete,
      snapshots,

      files: { annotated: paths[kind], mot: paths.mot, coco: paths.coco },
    };
    return { kinds: [kind, 'mot', 'coco'], durationSeconds, camera };
  }
}
