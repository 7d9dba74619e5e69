import type { BatchRecord } from '../pipeline/index.js';

const round = (value: number, digits: number): number => Math.round(value * 10 ** digits) / 10 ** digits;
const seconds = (value: number): number => round(value, 3);
/** Average precision ranks by score, so near-certain detections must stay apart. */
const score = (value: number): number => round(value, 6);

/** A record in the command's published form. */
export function jsonLine(record: BatchRecord): string {
  return JSON.stringify({ type: record.type, ...fieldsOf(record) });
}

function fieldsOf(record: BatchRecord): object {
  const { source } = record;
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
    case 'incident':
      return {
        id: record.id,
        source,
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
        sensorAssumed: record.sensorAssumed,
        colouring: record.colouring,
        width: record.width,
        height: record.height,
        frames: record.frameCount,
        duration: seconds(record.durationSeconds),
        assumedFrameRate: record.assumedFrameRateHz,
        incidents: record.incidents.length,
        healthProblems: record.health.length,
        otherTracks: record.otherTracks,
        outputs: record.outputs?.paths,
      };
    case 'error':
      return { source, message: record.message };
  }
}
