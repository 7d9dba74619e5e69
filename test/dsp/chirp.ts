import { Random } from '../../src/core/random.js';

/** The signal behind librosa.json, which holds what bench/peers/log_mel.py makes of it. */
export function noisyChirp() {
  const random = new Random(3);
  return Float32Array.from({ length: 4000 }, (_, at) => 0.5 * Math.sin(at * at * 2e-4) + random.normal(0.01, 0.002));
}
