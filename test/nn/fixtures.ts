import { Random } from '../../src/core/random.js';
import type { ModelMetadata } from '../../src/nn/index.js';

export const METADATA: ModelMetadata = {
  kind: 'thermal',
  recipe: 'default',
  classes: ['drone', 'måke'],
  preprocessing: { patchPixels: 32 },
  settings: { threshold: 0.5 },
  trainedOn: [{ name: 'a "quoted" clip.mp4', sha256: 'ab'.repeat(32) }],
};

export function normals(count: number, random = new Random(1)) {
  return Float32Array.from({ length: count }, () => random.normal());
}

export function largestDifference(a: ArrayLike<number>, b: ArrayLike<number>) {
  if (a.length !== b.length) return Number.POSITIVE_INFINITY;
  return Math.max(...Array.from(a, (value, index) => Math.abs(value - b[index]!)));
}
