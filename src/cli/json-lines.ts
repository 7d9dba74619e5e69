import type { RadioBurst, RadioEmitter } from '../core/evidence.js';
import { isDroneLink } from '../core/radio.js';
import type { BatchRecord, CameraSummary, RadioSummary } from '../pipeline/index.js';

const round = (value: number, digits: number): number => Math.round(value * 10 ** digits) / 10 ** digits;
const seconds = (value: number): number => round(value, 3);
/** A radio burst can be a few microseconds long. */
const radioSeconds = (value: number): number => round(value, 7);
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

function radioFields({
  source,
  format,
  rateHz,
  channelCount,
  centresHz,
  durationSeconds,
  emitterCount,
}: RadioSummary): object {
  const duration = radioSeconds(durationSeconds);
  return { source, format, rate: rateHz, channels: channelCount, tunings: centresHz, duration, emitters: emitterCount };
}

function placeFields(place: RadioBurst | RadioEmitter, source: string | undefined): object {
  const { sensor, channel, emitter, kind, centreHz } = place;
  return {
    sensor,
    source,
    start: radioSeconds(place.startSeconds),
    end: radioSeconds(place.endSeconds),
    channel,
    emitter,
    kind,
    drone: isDroneLink(kind),
    score: score(place.score),
    tuning: centreHz,
    low: Math.round((centreHz ?? 0) + place.lowOffsetHz),
    high: Math.round((centreHz ?? 0) + place.highOffsetHz),
    snr: round(place.snrDb, 1),
  };
}

function fieldsOf(record: BatchRecord): object {
  const sources = 'sources' in record ? record.sources : undefined;
  const source = sources ? undefined : record.source;
  const sensors = record.type === 'incident' ? record.sensors : 'sensor' in record ? [record.sensor] : [];
  const time = sensors.includes('rf') ? radioSeconds : seconds;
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
    case 'burst':
      return { ...placeFields(record, source), firstSample: record.firstSample, samples: record.sampleCount };
    case 'emitter':
      return {
        ...placeFields(record, source),
        description: record.description,
        bursts: record.burstCount,
        bandwidth: Math.round(record.bandwidthHz),
        burstLength: radioSeconds(record.burstSeconds),
        symbol: record.symbolSeconds && round(record.symbolSeconds, 9),
        period: record.periodSeconds && radioSeconds(record.periodSeconds),
        hops: record.hops,
      };
    case 'incident':
      return {
        id: record.id,
        source,
        sources,
        start: time(record.startSeconds),
        alerted: time(record.alertedSeconds),
        end: time(record.endSeconds),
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
        start: time(record.startSeconds),
        end: time(record.endSeconds),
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
        duration: time(record.durationSeconds),
        assumedFrameRate: record.assumedFrameRateHz,
        cameras: record.cameras.length > 1 ? record.cameras.map(cameraFields) : undefined,
        sound: record.sound && {
          rate: record.sound.rateHz,
          channels: record.sound.channelCount,
          duration: seconds(record.sound.durationSeconds),
          windows: record.sound.windowCounts,
        },
        radio: record.radio && radioFields(record.radio),
        incidents: record.incidents.length,
        healthProblems: record.health.length,
        otherTracks: record.otherTracks,
        outputs: record.outputs?.paths,
      };
    case 'error':
      return { source, message: record.message };
  }
}
