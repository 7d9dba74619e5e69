import { afterAll, describe, expect, it } from 'vitest';
import { loadCameraModel } from '../../../src/camera/detector.js';
import { drawPanorama } from '../../../src/lab/simulation/ptz/sky-view.js';
import { centredSeconds, fly, type Sortie } from './closed-loop.js';

const model = await loadCameraModel();
const panorama = drawPanorama(1);
afterAll(() => model.release());

const crossingNorth = (time: number) => ({ azimuthDegrees: 350 + 4 * time, elevationDegrees: 25 + Math.sin(time) });
const SORTIE: Sortie = {
  ...{ seed: 2, seconds: 7, fieldOfViewDegrees: 45, bearingErrorDegrees: 15 },
  home: { azimuthDegrees: 200, elevationDegrees: 5 },
  visitors: [{ class: 'drone', spanPixels: 14, path: crossingNorth }],
};

describe('cueing, with the real detector on simulated pictures', () => {
  it('centres a drone from a bearing 15 degrees off, holds it, and confirms it', async () => {
    const moments = await fly(SORTIE, model, panorama);
    expect(centredSeconds(moments)).toBeLessThan(3);
    expect(moments.filter(({ timeSeconds, isCentred }) => timeSeconds > 3 && !isCentred)).toEqual([]);
    expect(moments.some(({ hasEvidence }) => hasEvidence)).toBe(true);
  });

  it('searches with a lens too narrow to see it at the first look', async () => {
    const moments = await fly({ ...SORTIE, fieldOfViewDegrees: 24, bearingHasElevation: true }, model, panorama);
    expect(centredSeconds(moments)).toBeLessThan(6);
  });
});
