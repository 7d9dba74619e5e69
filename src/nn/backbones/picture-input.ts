import type { Value } from '../graph.js';
import { div, sub } from '../ops/elementwise.js';

export const IMAGENET_MEAN = [0.485, 0.456, 0.406];
export const IMAGENET_DEVIATION = [0.229, 0.224, 0.225];

/** Red, green and blue come in from 0 to 1. What a backbone expects instead travels with its weights. */
export function standardise(pictures: Value, name: string): Value {
  const constant = (part: string, usual: readonly number[]): Value =>
    pictures.graph.weight(`${name}.input.${part}`, [3, 1, 1], (_, channel) => usual[channel]!, false);
  return div(sub(pictures, constant('mean', IMAGENET_MEAN)), constant('deviation', IMAGENET_DEVIATION));
}
