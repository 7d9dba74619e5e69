// Simulated wide links that are easily lost, or taken for something else.
import { expect, test } from 'vitest';
import { trialScene } from '../../src/lab/radio/evaluate-radio.js';
import { simulateRadio } from '../../src/lab/simulation/radio/index.js';
import { listen } from './listening.js';

test.each([
  ['OFDM video whose short frames are like DroneID and LTE', 'ofdm-video', 24, 0.25],
  ['OFDM video at 5.8 GHz that is like LTE', 'ofdm-video', 29, 0.3],
  ["faint FPV video beside the ripple of a wide receiver's filter", 'fpv-video', 8, 0.06],
])('%s opens an incident', async (_, kind, trial, seconds) => {
  const { emitters, incidents } = await listen(simulateRadio({ ...trialScene(311, kind, 0, trial), seconds }));
  expect(incidents).toHaveLength(1);
  expect(emitters.map((emitter) => emitter.kind)).toContain(kind);
});
