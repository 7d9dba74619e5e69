import { expect, it } from 'vitest';
import { Random } from '../../../src/core/random.js';
import { loudnessOf } from '../../../src/core/sound.js';
import { mixBehind } from '../../../src/lab/acoustic/examples.js';
import { bandPass } from '../../../src/lab/simulation/sound/path.js';
import { Synthesiser } from '../../../src/lab/simulation/sound/synthesis.js';

const synth = new Synthesiser(new Random(1), 1);

function addedDb(behind, clearDb) {
  const source = synth.noise();
  const mixed = source.slice();
  mixBehind(mixed, behind, clearDb);
  return 20 * Math.log10(loudnessOf(mixed.map((sample, at) => sample - source[at])) / loudnessOf(source));
}

it('mixes a background by what it masks, whatever its gain', () => {
  const faintHiss = synth.noise().map((sample) => sample / 100);
  expect(Math.abs(addedDb(faintHiss, 6) + 6)).toBeLessThan(1);
  const rumble = bandPass(bandPass(synth.noise(), 10, 50), 10, 50);
  expect(addedDb(rumble, 6)).toBeCloseTo(18);
});
