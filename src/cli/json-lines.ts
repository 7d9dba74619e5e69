import type { BatchRecord, CameraSummary } from '../pipeline/index.js';

const round = (value: number, digits: number): number => Math.round(value * 10 ** digits) / 10 ** digits;
const seconds = (value: number): number => round(value, 3);
/** Average precision ranks by score, so near-certain detections must stay apart. */
const score = (value: number): number => round(value, 6);

/** A record in the command's published form. */
export function jsonLine(record: BatchRecord): string {
  return JSON.stringify({ type: record.type, ...fieldsOf(record) });
}

function cameraFields({
  sensor,
  source,
  colouring,
  width,
  height,
  frameCount,
  durationSeconds,
}: CameraSummary): object {
  return { sensor, source, colouring, width, height, frames: frameCount, duration: seconds(durationSeconds) };
}

function fieldsOf(record: BatchRecord): object {
  const sources = 'sources' in record ? record.sources : undefined;
  const source = sources ? undefined : record.source;
  switch (record.type) {
    case 'detection': {
      const { x, y, width, height } = record.box;
      return {
        sensor: record.sensor,
        source,
        frame: record.frame,
        time: seconds(record.timeSeconds),
        track: record.track,
        class: record.class,
        score: score(record.score),
        box: [x, y, width, height].map((value) => round(value, 2)),
        runnerUp: record.runnerUp || undefined,
      };
    }
    case 'window':
      return {
        sensor: record.sensor,
        source,
        start: seconds(record.startSeconds),
        end: seconds(record.endSeconds),
        class: record.class,
        score: score(record.score),
        scores:
          record.scores &&
          Object.fromEntries(Object.entries(record.scores).map(([name, value]) => [name, score(value)])),
        problem: record.problem,
      };
    case 'incident':
      return {
        id: record.id,
        source,
        sources,
        start: seconds(record.startSeconds),
        alerted: seconds(record.alertedSeconds),
        end: seconds(record.endSeconds),
        score: score(record.score),
        sensors: record.sensors,
        tracks: record.tracks,
        reasons: record.reasons,
      };
    case 'health':
      return {
        sensor: record.sensor,
        source,
        problem: record.problem,
        start: seconds(record.startSeconds),
        end: seconds(record.endSeconds),
      };
    case 'summary':
      return {
        sensor: record.sensor,
        source,
        sources,
        sensorAssumed: record.sensorAssumed,
        colouring: record.colouring,
        width: record.width,
        height: record.height,
        frames: record.frameCount,
        duration: seconds(record.durationSeconds),
        assumedFrameRate: record.assumedFrameRateHz,
        cameras: record.cameras.length > 1 ? record.cameras.map(cameraFields) : undefined,
        sound: record.sound && {
          rate: record.sound.rateHz,
          channels: record.sound.channelCount,
          duration: seconds(record.sound.durationSeconds),
          windows: record.sound.windowCounts,
        },
        incidents: record.incidents.length,
        healthProblems: record.health.length,
        otherTracks: record.otherTracks,
        outputs: record.outputs?.paths,
      };
    case 'error':
      return { source, message: record.message };
  }
}
