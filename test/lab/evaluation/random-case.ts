import { CAMERA_CLASSES } from '../../../src/core/evidence.js';
import { Random } from '../../../src/core/random.js';

/**
 * Constructed recordings on coarse grids, so that scores tie, overlaps tie and land on thresholds.
 * They have unlabelled frames, ignored regions, runner-up classes and now and then over 100 detections.
 */
export function randomCase(seed) {
  const random = new Random(seed);
  const some = (most, make) => Array.from({ length: random.integer(most + 1) }, make);
  const anyBox = () => ({
    x: 2 * random.integer(8),
    y: 2 * random.integer(3),
    width: random.pick([8, 10, 20]),
    height: 10,
  });
  const classes = CAMERA_CLASSES.slice(0, 2 + random.integer(3));
  return Array.from({ length: 2 + random.integer(4) }, (_, index) => {
    const recording = { name: `clip ${index}`, labels: new Map(), ignored: new Map(), detections: [] };
    for (let frame = 0; frame < 12; frame++) {
      const labels = some(4, () => ({ class: random.pick(classes), box: anyBox() }));
      if (random.chance(0.9)) recording.labels.set(frame, labels);
      if (random.chance(0.15)) recording.ignored.set(frame, [anyBox()]);
      const near = labels.map((label) => ({ ...label, box: { ...label.box, x: label.box.x + random.integer(4) } }));
      const stray = some(random.chance(0.02) ? 600 : 3, () => ({ class: random.pick(CAMERA_CLASSES), box: anyBox() }));
      for (const [place, found] of [...stray, ...near].entries()) {
        const best = { ...found, frame, track: place + 1, score: (3 + random.integer(10)) / 16, runnerUp: false };
        recording.detections.push(best);
        const other = random.pick(CAMERA_CLASSES.filter((name) => name !== best.class));
        if (random.chance(0.4)) recording.detections.push({ ...best, class: other, score: 2 / 16, runnerUp: true });
      }
    }
    return recording;
  });
}
