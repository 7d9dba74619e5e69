import { CameraDetector, loadCameraModel } from '../../src/camera/detector.js';
import { centreOf, distanceBetween } from '../../src/core/box.js';
import { IncidentEngine } from '../../src/fusion/incidents.js';
import { simulateSky } from '../../src/lab/simulation/flight.js';

export const model = await loadCameraModel();

export const drone = (path, spanPixels = 14) => ({ class: 'drone', spanPixels, path });
export const wandering = (time) => ({ x: 90 + 25 * time + 6 * Math.sin(2 * time), y: 90 + 12 * Math.sin(1.3 * time) });

export const sky = (flights, changes = {}) => [
  ...simulateSky({ width: 320, height: 256, frameRateHz: 30, seconds: 4, seed: 5, flights, ...changes }),
];

export async function watch(frames, options = {}, weights = model) {
  const detector = new CameraDetector(weights, options);
  const engine = new IncidentEngine();
  const found = { detections: [], incidents: [], health: [], longestWaitSeconds: 0 };
  let seenSeconds = 0;
  const take = ({ detections, evidence, health }, timeSeconds) => {
    // What comes out with a frame was decided before that frame was looked at.
    for (const detection of detections)
      found.longestWaitSeconds = Math.max(found.longestWaitSeconds, seenSeconds - detection.timeSeconds);
    found.detections.push(...detections);
    found.health.push(...health);
    found.incidents.push(...engine.advance(timeSeconds, evidence));
    seenSeconds = timeSeconds;
  };
  for await (const frame of frames) take(await detector.push(frame), frame.timeSeconds);
  take(await detector.finish(), seenSeconds);
  found.incidents.push(...engine.finish());
  return found;
}

/** The tracks reported on one simulated flight, and the share of its frames that they cover. */
export function followed(frames, { detections }, flight = 1) {
  const labelled = frames.flatMap(({ index, labels }) =>
    labels.filter(({ track }) => track === flight).map(({ box }) => ({ index, box })),
  );
  const hits = labelled.flatMap(({ index, box }) =>
    detections
      .filter((one) => one.frame === index && distanceBetween(centreOf(one.box), centreOf(box)) < box.width / 4)
      .slice(0, 1),
  );
  return { share: hits.length / labelled.length, tracks: [...new Set(hits.map(({ track }) => track))], hits };
}
