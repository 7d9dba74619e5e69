// Simulated traffic that is hard to tell from a drone link.
import { expect, test } from 'vitest';
import { detectIq } from '../../src/index.js';
import { droneFreeScenes } from '../../src/lab/radio/evaluate-radio.js';
import { drawScene, simulateRadio } from '../../src/lab/simulation/radio/index.js';
import { collect } from '../sources/media.js';
import { listen } from './listening.js';

const scenes = droneFreeScenes(301, 3600);

test.each([
  ["an oven whose sweep passes for a controller's pilots", scenes[168], 'microwave'],
  [
    "an oven whose sweep passes for DroneID's pilots",
    drawScene('held-out', 77_050, { seconds: 2, rateHz: 21e6, band: '2.4 GHz' }),
    'microwave',
  ],
  ['Bluetooth whose gaps fit a beat of 0.83 ms', scenes[402], 'bluetooth'],
  ['faint Bluetooth whose beat is measured a little off its slots', scenes[407], 'bluetooth'],
])('%s opens no incident', async (_, whole, kind) => {
  const scene = { ...whole, seconds: 0.7 };
  expect(scene.emitters.map((emitter) => emitter.kind)).toContain(kind);
  const types = new Set((await collect(detectIq(simulateRadio(scene)))).map(({ type }) => type));
  expect(types).toContain('emitter');
  expect(types).not.toContain('incident');
});

test.each([
  [
    'an oven that overloads the receiver, with copies on many channels',
    droneFreeScenes(312, 1800)[154],
    'microwave',
    3.7,
  ],
  ["scraps of a faint oven's sweeps", droneFreeScenes(313, 900)[28], 'microwave', 3.5],
  [
    "a carrier swept 30,000 times a second, which passes for DroneID's pilots",
    droneFreeScenes(313, 900)[102],
    'unknown',
    0.7,
  ],
])('%s opens no incident', async (_, scene, kind, seconds) => {
  expect(scene.emitters.map((emitter) => emitter.kind)).toContain(kind);
  const { bursts, incidents } = await listen(simulateRadio({ ...scene, seconds }));
  expect([bursts.length > 0, incidents]).toEqual([true, []]);
});
