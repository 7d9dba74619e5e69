import type { Random } from '../../../core/random.js';
import type { Encoder } from '../../../fusion/published/network.js';
import { joinRows } from '../../../radio/model.js';
import type { Subject } from './subjects.js';

export interface Pair {
  readonly view: Subject['views'][number];
  readonly scene: Subject['scenes'][number];
}

export function everyPair({ views, scenes }: Subject): Pair[] {
  return views.flatMap((view) => scenes.map((scene) => ({ view, scene })));
}

/** The view and the scene have nothing in common but their class. */
export function drawPair(ofOneClass: readonly Subject[], random: Random): Pair {
  return { view: random.pick(random.pick(ofOneClass).views), scene: random.pick(random.pick(ofOneClass).scenes) };
}

export function feedsOf(pairs: readonly Pair[]): Record<Encoder, Float32Array> {
  return {
    radio: joinRows(pairs.map(({ scene }) => scene.radio)),
    classifier: joinRows(pairs.map(({ view }) => view.classifier)),
    detector: joinRows(pairs.map(({ view }) => view.detector)),
  };
}
