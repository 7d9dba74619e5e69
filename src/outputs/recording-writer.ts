import { createWriteStream, mkdirSync, rmSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Finding, Health, Incident, Sensor } from '../core/evidence.js';
import type { VideoOptions } from '../sources/video.js';
import { annotateRecording } from './annotation/annotate-recording.js';
import { DetectionSpool } from './detection-spool.js';
import type { OutputKind, RecordingPlan } from './plan.js';
import { recordingPage } from './report/recording-page.js';
import { Snapshots } from './report/snapshots.js';
import { classLanes } from './report/timeline.js';
import { TrackDigest } from './report/track-digest.js';
import { cocoLines, motLines } from './result-formats.js';
import type { RecordingSummary } from './summary.js';
import { EncodingError, explainWriteFailure } from './write-failure.js';

/** Writes one recording's outputs. None appears under its own name until all are whole. */
export class RecordingWriter {
  private readonly spool: DetectionSpool;
  private readonly digest = new TrackDigest();
  private readonly incidents: Incident[] = [];
  private readonly health: Health[] = [];

  /** `videoOptions` must be those that the recording was read with. */
  constructor(
    private readonly plan: RecordingPlan,
    private readonly sensor: Sensor,
    private readonly videoOptions: VideoOptions = {},
  ) {
    this.spool = new DetectionSpool(join(plan.stagingDirectory, 'detections.jsonl'));
    try {
      mkdirSync(plan.stagingDirectory);
    } catch (error) {
      throw explainWriteFailure(error, plan.paths.report);
    }
  }

  /** Detections must come in frame order. */
  add(finding: Finding): void {
    if (finding.type === 'incident') this.incidents.push(finding);
    else if (finding.type === 'health') this.health.push(finding);
    else {
      if (!finding.runnerUp) this.digest.add(finding);
      try {
        this.spool.add(finding);
      } catch (error) {
        this.abort();
        throw explainWriteFailure(error, this.plan.paths.report);
      }
    }
  }

  /** Reads the recording again to draw on it, then puts every file in place. On failure it leaves nothing. */
  async finish(signal?: AbortSignal): Promise<RecordingSummary> {
    try {
      return await this.writeAll(signal);
    } catch (error) {
      throw explainWriteFailure(error, error instanceof EncodingError ? this.plan.paths.video : this.plan.paths.report);
    } finally {
      this.abort();
    }
  }

  /** Drops what has not been put in place. Does nothing after `finish`. */
  abort(): void {
    rmSync(this.plan.stagingDirectory, { recursive: true, force: true, maxRetries: 3 });
  }

  private async writeAll(signal: AbortSignal | undefined): Promise<RecordingSummary> {
    const { plan, spool, sensor, incidents, health } = this;
    const { source, paths } = plan;
    const staged = (kind: OutputKind): string => join(plan.stagingDirectory, kind + extname(paths[kind]));

    await pipeline(motLines(spool.winners()), createWriteStream(staged('mot')), { signal });
    await pipeline(cocoLines(spool.all()), createWriteStream(staged('coco')), { signal });

    const { tracks, complete } = this.digest.select();
    const snapshots = new Snapshots(tracks);
    const { kind, frameCount, durationSeconds } = await annotateRecording({
      source,
      videoOptions: { ...this.videoOptions, signal },
      detections: spool.winners(),
      notices: [...health, ...incidents],
      videoPath: staged('video'),
      picturePath: staged('picture'),
      onPicture: (picture) => snapshots.take(picture),
    });

    const page = recordingPage({
      source,
      sensor,
      frameCount,
      durationSeconds,
      incidents,
      health,
      tracks,
      hasEveryTrack: complete,
      snapshots,
      lanes: await classLanes(spool.winners(), durationSeconds, frameCount),
      files: { annotated: paths[kind], mot: paths.mot, coco: paths.coco },
    });
    await writeFile(staged('report'), page);

    signal?.throwIfAborted();
    // The report goes last, so that its links never lead nowhere.
    const kinds = [kind, 'mot', 'coco', 'report'] as const;
    for (const each of kinds) await rename(staged(each), paths[each]);
    return {
      source,
      reportPath: paths.report,
      paths: kinds.map((each) => paths[each]),
      durationSeconds,
      incidentCount: incidents.length,
      healthProblemCount: health.length,
    };
  }
}
