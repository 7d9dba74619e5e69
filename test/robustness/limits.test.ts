// Each of these would fill the heap or the stack, or take minutes, if it were parsed.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { compressed, matFile } from '../lab/datasets/mat-writer.js';
import { folderWith, picture } from '../lab/datasets/scratch.js';
import { underMemoryCap } from './command.js';

const HEAP_MEBIBYTES = 128;
const DIST = new URL('../../dist/', import.meta.url);

const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);
const swelling = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join('\n');
const ALIASES = `k0: &a0 [x]\n${swelling}\nnames: *a12\n`;
const voc = (inside, start = '') => `${start}<annotation>${inside}</annotation>`;
const ENTITY = `<!DOCTYPE a [<!ENTITY e "${'x'.repeat(9000)}">]>`;

function safetensors(header) {
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  return Buffer.concat([length, Buffer.from(header)]);
}

/** A number stands for an empty file of that many MiB. */
const CASES = [
  ['dataset', 'data.yaml', 1, /limit of 256 KiB/],
  ['dataset', 'data.yaml', ALIASES, /alias count/],
  ['dataset', 'data.yaml', `names: ${nested(20_000)}`, /nested too deeply/],
  ['manifest', 'scenes.yaml', 1, /limit of 256 KiB/],
  ['manifest', 'scenes.yaml', ALIASES, /alias count/],
  ['site', 'site.yaml', 4096, /up to 128 KiB/],
  ['site', 'site.yaml', ALIASES, /alias count/],
  ['dataset', 'coco.json', 257, /limit of 256 MiB/],
  ['dataset', 'coco.json', `{"images":${nested(1e6)}}`, /over 64 levels/],
  ['dataset', 'coco.json', `{"images":[${'{},'.repeat(4e6)}{}]}`, /over 4000000 objects/],
  ['dataset', 'coco.json', `{"images":[${'1,'.repeat(2e6)}1]}`, /images\.0: /],
  ['dataset', 'a.xml', 5, /limit of 4 MiB/],
  ['dataset', 'a.xml', voc('<a>'.repeat(1000) + '</a>'.repeat(1000)), /nested tags/i],
  ['dataset', 'a.xml', voc(`<filename>${'&e;'.repeat(50_000)}</filename>`, ENTITY), /limit/],
  ['dataset', 'data.yaml', `[${','.repeat(20_000)}`, /at line 1/],
  ['dataset', 'a.txt', 257, /limit of 256 MiB/],
  ['dataset', 'a.txt', '\n'.repeat(3e6), /over 2000000 lines/],
  ['dataset', 'a.txt', '0 '.repeat(1e6), /line 1: is over 1048576 characters/],
  ['radio', 'a.sigmf-meta', 33, /limit of 32 MiB/],
  ['radio', 'a.sigmf-meta', `{"global":${nested(1e6)}}`, /over 64 levels/],
  ['radio', 'a.sigmf-meta', `{"global":{},"annotations":[${'1,'.repeat(2e6)}1]}`, /annotations\.0: /],
  ['model', 'a.onnx', 513, /limit is 512 MB/],
  ['tensors', 'a.safetensors', safetensors(`{"a":${nested(1e6)}}`), /over 64 levels/],
  ['tensors', 'a.safetensors', safetensors(`{"a":{"shape":[${'"",'.repeat(2e6)}1]}}`), /no list of tensors/],
  ['mat', 'a.mat', matFile(compressed(Buffer.alloc(257 * 2 ** 20))), /inflates past the limit of 256 MiB/],
];

it(`refuses what is past a limit in one line, with a heap of ${HEAP_MEBIBYTES} MiB`, async () => {
  const files = CASES.flatMap(([, name, content], place) => [
    [`${place}/${name}`, typeof content === 'number' ? '' : content],
    [`${place}/a.png`, picture],
  ]);
  const root = folderWith(Object.fromEntries(files));
  const jobs = CASES.map(([reader, name, content], place) => {
    const path = join(root, `${place}`, name);
    if (typeof content === 'number') truncateSync(path, content * 2 ** 20);
    return [reader, path];
  });
  const { messages, peakMebibytes } = await underMemoryCap(
    HEAP_MEBIBYTES,
    `import { readFileSync } from 'node:fs';
    import { dirname } from 'node:path';
    const from = (module) => import(${JSON.stringify(DIST)} + module + '.js');
    const readers = {
      dataset: async (path) => (await from('lab/datasets/index')).loadDataset(dirname(path)),
      manifest: async (path) => (await from('lab/fusion/manifest')).readManifest(path),
      site: async (path) => (await from('cli/site-flags')).siteOf(path, {}),
      radio: async (path) => (await from('sources/iq/open')).openIq(path),
      model: async (path) => (await from('nn/model')).readModel(path),
      tensors: async (path) => (await from('nn/safetensors')).parseSafetensors(readFileSync(path), path),
      mat: async (path) => (await from('lab/datasets/ground-truth')).parseGroundTruth(readFileSync(path), path),
    };
    const messages = [];
    for (const [reader, path] of ${JSON.stringify(jobs)}) messages.push(await readers[reader](path).then(() => 'read', String));
    console.log(JSON.stringify({ messages, peakMebibytes: process.resourceUsage().maxRSS / 1024 }));`,
  );
  for (const [place, [, name, , cause]] of CASES.entries()) {
    expect.soft(messages[place]).toMatch(new RegExp(`^InputError: .*${name}.{1,200}$`));
    expect.soft(messages[place]).toMatch(cause);
  }
  // The heap's cap does not count buffers.
  expect(peakMebibytes).toBeLessThan(800);
});
