// Manifests and labels as other systems and editors save them.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadDataset } from '../../src/lab/datasets/index.js';
import { readManifest } from '../../src/lab/fusion/manifest.js';
import { folderWith, label, picture } from '../lab/datasets/scratch.js';

const MANIFEST = 'scenes:\n  - thermal: clips/café.mp4\n    flights: [[2.5, 10]]\n';

it.each([
  ['carriage returns alone', MANIFEST.replaceAll('\n', '\r')],
  ['no-break spaces', MANIFEST.replaceAll(': ', ':\u00a0')],
  ['accents as macOS stores them', MANIFEST.normalize('NFD')],
  ['an empty name', `${MANIFEST}    name:\n`],
])('reads a manifest with %s', (_, text) => {
  const root = folderWith({ 'scenes.yaml': text, 'clips/café.mp4': '' });
  const [{ name, files, flights }] = readManifest(join(root, 'scenes.yaml'));
  expect([name, flights]).toEqual(['scene 1', [{ startSeconds: 2.5, endSeconds: 10 }]]);
  expect(files.thermal.normalize()).toBe(join(root, 'clips/café.mp4'));
});

it.each(['café.TXT', 'café.txt'.normalize('NFD')])('does not take the YOLO labels in %j for missing', async (name) => {
  const line = '0 0.5 0.5 0.5 0.5';
  const root = folderWith({
    'classes.txt': 'drone',
    'b.png': picture,
    'b.txt': line,
    'café.png': picture,
    [name]: line,
  });
  const boxes = (await loadDataset(root)).map(({ labels }) => labels.get(0));
  expect(boxes).toEqual(Array(2).fill([label('drone', 50, 25, 100, 50)]));
});
