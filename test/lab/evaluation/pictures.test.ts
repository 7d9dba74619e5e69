import { expect, it } from 'vitest';
import { describeScores } from '../../../src/lab/evaluation/camera-report.js';
import { scoreDetections } from '../../../src/lab/evaluation/index.js';

const box = { x: 0, y: 0, width: 10, height: 10 };
const found = (name, score) => ({ frame: 0, track: 1, class: name, score, box, runnerUp: false });
const still = (name, truth, ...detections) => ({
  name,
  isStill: true,
  labels: new Map([[0, [{ class: truth, box }]]]),
  detections,
});

it('scores drone or not by picture, and leaves classes without labels out of the mean', () => {
  const { droneOrNot, overall, byClass } = scoreDetections([
    still('seen', 'drone', found('drone', 0.9), found('airplane', 0.99)),
    still('faint', 'drone', found('drone', 0.4)),
    still('gull', 'bird', found('bird', 0.9)),
    still('crow', 'bird', found('bird', 0.3), found('drone', 0.6)),
    still('tern', 'bird', found('bird', 0.9)),
  ]);
  expect(droneOrNot).toMatchObject({ pictures: 5, accuracy: 0.6, f1: 0.5, missed: ['faint'], mistaken: ['crow'] });
  expect([byClass.airplane.ap50, overall.ap50]).toEqual([undefined, (byClass.drone.ap50 + 1) / 2]);
});

it('counts false incidents in drone-free recordings, and scores no box there', () => {
  const free = (name, incidents) => ({
    name,
    droneFree: true,
    labels: new Map(),
    detections: [found('bird', 1)],
    incidents,
  });
  const scores = scoreDetections([free('street', [{ alertedSeconds: 1 }]), free('wood', [])]);
  expect(describeScores(scores)).toBe('Drone-free recordings with an incident: 1 of 2 (50.0%)\n  in: street');
});
