// The shipped weights on footage that they were not trained on.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluateCamera, loadDataset } from '../../src/lab/index.js';
import { openVideo } from '../../src/sources/video.js';
import { describeWithRealData, realData } from '../shared-data.js';
import { watch } from './sky.js';
import { playStill } from './still-scenes.js';

describeWithRealData('the thermal detector on real footage', () => {
  test.each([0, 0.8])('opens no incident on empty scenes panned %d pixels a frame', async (pan) => {
    const names = readdirSync(realData('other-thermal', 'empty'));
    const alarming = [];
    for (const name of names) {
      const { incidents } = await watch(playStill(realData('other-thermal', 'empty', name), pan));
      if (incidents.length > 0) alarming.push(name);
    }
    expect(names.length).toBeGreaterThan(0);
    expect(alarming).toEqual([]);
  });

  test('opens an incident on a drone seen by another make of camera', async () => {
    const { incidents } = await watch(await openVideo(realData('other-thermal', 'optris-outdoor.mp4')));
    expect(incidents.length).toBeGreaterThan(0);
  });

  test('keeps its accuracy on new scenes', async () => {
    const { splits } = await evaluateCamera(await loadDataset(realData('halmstad'), { split: 'test-new-scene' }), {
      jobs: 1,
    });
    expect(splits[0].scores.overall.f1).toBeGreaterThan(0.72);
  });
});
