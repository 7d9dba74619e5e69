import { expect, test } from 'vitest';
import { requireConventions, requireKind, requireRecipe } from '../../src/nn/suitability.js';
import { METADATA } from './fixtures.js';

const model = { ...METADATA, kind: 'audio', recipe: 'small', classes: ['a', 'b'], preprocessing: { bands: [1, 2] } };

test('a model for another job is refused by name', () => {
  expect(requireKind(model, 'm.onnx', ['rf', 'audio'], 'a receiver')).toBe('audio');
  expect(() => requireKind(model, 'm.onnx', ['rf'], 'a receiver')).toThrow(
    'm.onnx: this is a model for audio, not for a receiver',
  );
});

test.each(['huge', 'toString'])('the unknown recipe %s is refused, with the known ones', (recipe) => {
  const recipes = { large: 1, small: 2 };
  expect(requireRecipe(model, 'm.onnx', recipes)).toBe(2);
  expect(() => requireRecipe({ ...model, recipe }, 'm.onnx', recipes)).toThrow(
    `m.onnx: this model is of the recipe "${recipe}", and detection needs "large" or "small"`,
  );
});

test.each([
  [{ classes: ['b', 'a'] }, 'needs classes that'],
  [{ preprocessing: { bands: [1, 3] } }, 'needs preprocessing that'],
  [{ classes: [], preprocessing: {} }, 'needs classes and preprocessing that'],
])('a model that differs by %j is refused', (change, message) => {
  requireConventions(model, 'm.onnx', structuredClone(model));
  expect(() => requireConventions({ ...model, ...change }, 'm.onnx', model)).toThrow(message);
});
