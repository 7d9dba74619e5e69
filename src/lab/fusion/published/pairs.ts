import type { Random } from '../../../core/random.js';
import type { Encoder } from '../../../fusion/published/network.js';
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
  const joined = (parts: readonly Float32Array[]): Float32Array => {
    const all = new Float32Array(parts.length * parts[0]!.length);
    for (const [place, part] of parts.entries()) all.set(part, place * part.length);
    return all;
  };
  return {
    radio: joined(pairs.map(({ scene }) => scene.radio)),
    classifier: joined(pairs.map(({ view }) => view.classifier)),
    detector: joined(pairs.map(({ view }) => view.detector)),
  };
}
