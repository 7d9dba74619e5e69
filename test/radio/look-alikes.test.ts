// Simulated traffic that is hard to tell from a control link.
import { expect, test } from 'vitest';
import { detectIq } from '../../src/index.js';
import { droneFreeScenes } from '../../src/lab/radio/evaluate-radio.js';
import { simulateRadio } from '../../src/lab/simulation/radio/index.js';
import { collect } from '../sources/media.js';

const scenes = droneFreeScenes(301, 3600);

test.each([
  ["an oven whose sweep passes for a controller's pilots", 168, 'microwave'],
  ['Bluetooth whose gaps fit a beat of 0.83 ms', 402, 'bluetooth'],
])('%s opens no incident', async (_, index, kind) => {
  const scene = { ...scenes[index], seconds: 0.7 };
  expect(scene.emitters.map((emitter) => emitter.kind)).toContain(kind);
  const types = new Set((await collect(detectIq(simulateRadio(scene)))).map(({ type }) => type));
  expect(types).toContain('emitter');
  expect(types).not.toContain('incident');
});
