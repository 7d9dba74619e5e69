import { linkSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { prepareOutputs } from '../../src/outputs/index.js';
import { scratchFolder } from './fixtures.js';

const reportNames = (plan) => plan.recordings.map(({ paths }) => basename(paths.report));

test('inputs that share a name get their own outputs, whatever the case', async () => {
  const plan = await prepareOutputs(scratchFolder(), ['n/a.mp4', 's/a.mp4', 'a-2.mp4', 'A.mkv', 'frames/']);
  expect(reportNames(plan)).toEqual(['a', 'a-2', 'a-2-2', 'A-3', 'frames'].map((stem) => `${stem}.report.html`));
  expect(structuredClone(plan)).toEqual(plan);
});

test('no output replaces an input in the same folder', async () => {
  const folder = scratchFolder();
  const inputs = ['a.mp4', 'a.annotated.mp4', 'index.html'].map((name) => join(folder, name));
  for (const input of inputs) writeFileSync(input, 'input');
  const plan = await prepareOutputs(folder, inputs);
  expect(basename(plan.recordings[0].paths.video)).toBe('a-2.annotated.mp4');
  expect(basename(plan.indexPath)).toBe('index-2.html');
});

test.each([symlinkSync, linkSync])('nor one that is named through a link (%#)', async (link) => {
  const [folder, elsewhere] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(folder, 'a.annotated.mp4'), 'input');
  link(join(folder, 'a.annotated.mp4'), join(elsewhere, 'a.mp4'));
  symlinkSync(folder, join(elsewhere, 'out'));
  const plan = await prepareOutputs(join(elsewhere, 'out'), [join(elsewhere, 'a.mp4')]);
  expect(reportNames(plan)).toEqual(['a-2.report.html']);
});

test('nor a frame of an input folder', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'a.annotated.png'), 'frame');
  expect(reportNames(await prepareOutputs(folder, ['a.png', folder]))[0]).toBe('a-2.report.html');
});

test("an earlier run's outputs are replaced", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'a.report.html'), 'old');
  expect(reportNames(await prepareOutputs(folder, ['a.mp4']))).toEqual(['a.report.html']);
});

test('the longest input name still gives a name that can be written', async () => {
  const [name] = reportNames(await prepareOutputs(scratchFolder(), [`${'🦅'.repeat(62)}.mp4`]));
  expect(Buffer.byteLength(name)).toBeLessThanOrEqual(255);
});

test('a folder that cannot be made is refused in one line', async () => {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  const directory = join(file, 'out');
  const refusal = prepareOutputs(directory, ['a.mp4']);
  await expect(refusal).rejects.toBeInstanceOf(InputError);
  await expect(refusal).rejects.toThrow(`${directory}: cannot write here: not a directory`);
});
