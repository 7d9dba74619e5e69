import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { parseGroundTruth } from '../../../src/lab/datasets/ground-truth.js';
import { MAX_INFLATED_BYTES } from '../../../src/lab/datasets/mat-file.js';
import { cell, compressed, groundTruthFile, labelData, matFile, numbers, struct, subsystem } from './mat-writer.js';
import { label } from './scratch.js';

const frames = [
  {
    DRONE: [[11, 21, 30, 40]],
    BIRD: [
      [1.5, 2.5, 3, 4],
      [301, 6, 7, 8],
    ],
  },
  {},
  { DRONE: struct([{ Position: numbers([[2, 3, 4, 5]]), LabelUIDs: cell([]) }]) },
];
const plain = matFile(subsystem([labelData(frames)]));
const parse = (file) => parseGroundTruth(file, 'a.mat');

test.each([
  ['compressed', groundTruthFile(frames)],
  ['plain', plain],
])('reads several, no and wrapped boxes from a %s file', (_, file) => {
  expect([...parse(file)]).toEqual([
    [0, [label('bird', 0.5, 1.5, 3, 4), label('bird', 300, 5, 7, 8), label('drone', 10, 20, 30, 40)]],
    [1, []],
    [2, [label('drone', 1, 2, 4, 5)]],
  ]);
});

test.each([
  ['an empty file', Buffer.alloc(0), /not a little-endian/],
  ['version 7.3', Buffer.from(plain).fill(2, 125, 126), /version 7\.3.*-v7/],
  ['no objects', Buffer.from(plain).fill(0, 116, 124), /no groundTruth/],
  ['other objects', matFile(subsystem([numbers([[1]])])), /no groundTruth/],
  ['two objects', matFile(subsystem([labelData(frames), labelData(frames)])), /several/],
  [
    'a polyline',
    groundTruthFile([
      {
        DRONE: [
          [1, 2],
          [3, 4],
        ],
      },
    ]),
    /frame 0 .* no rectangle/,
  ],
  ['a box of NaN', groundTruthFile([{}, { DRONE: [[Number.NaN, 1, 1, 1]] }]), /frame 1 .* no position/],
  ['a crowd', groundTruthFile([{ BIRD: Array(1001).fill([1, 1, 1, 1]) }]), /over 1000 boxes/],
])('refuses %s, and never reads it as no target', (_, file, cause) => {
  expect(() => parse(file)).toThrow(cause);
});

test('stops inflating at the limit', () => {
  expect(() => parse(matFile(compressed(Buffer.alloc(MAX_INFLATED_BYTES + 1))))).toThrow(/inflates past .* 256 MiB/);
});

test('does not follow deep nesting', () => {
  let deep = numbers([[1, 2, 3, 4]]);
  for (let level = 0; level < 2000; level++) deep = cell([deep]);
  expect(parse(matFile(subsystem([deep, labelData(frames)]))).size).toBe(3);
  expect(() => parse(groundTruthFile([{ DRONE: deep }]))).toThrow(/no rectangle/);
});

test('refuses a file cut off anywhere', () => {
  for (const file of [plain, groundTruthFile(frames)]) {
    for (let length = 0; length < file.length; length++)
      expect(() => parse(file.subarray(0, length))).toThrow(InputError);
  }
});

test('damaged bytes give sound boxes or a message', () => {
  const change = fc.tuple(fc.integer({ min: 116, max: plain.length - 1 }), fc.oneof(fc.nat(20), fc.nat(255)));
  const property = fc.property(fc.array(change, { minLength: 1, maxLength: 4 }), (changes) => {
    const file = Buffer.from(plain);
    for (const [at, byte] of changes) file[at] = byte;
    try {
      return [...parse(file).values()].flat().every(({ box }) => Number.isFinite(box.x + box.y) && box.width > 0);
    } catch (error) {
      return error instanceof InputError && !error.message.includes('\n');
    }
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
});
