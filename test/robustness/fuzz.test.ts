// MAT files, YOLO, COCO and MOT text, and whole model files are fuzzed beside their other tests.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { readClipTable } from '../../src/lab/datasets/clip-table.js';
import { loadDataset } from '../../src/lab/datasets/index.js';
import { readManifest } from '../../src/lab/fusion/manifest.js';
import { fromProperties, toProperties } from '../../src/nn/metadata.js';
import { parseSafetensors } from '../../src/nn/safetensors.js';
import { ByteReader, EndOfStream } from '../../src/sources/byte-reader.js';
import { openIq } from '../../src/sources/iq/open.js';
import { NutReader } from '../../src/sources/nut.js';
import { folderWith, picture } from '../lab/datasets/scratch.js';
import { METADATA } from '../nn/fixtures.js';
import { noiseBytes } from '../sources/iq/recordings.js';
import { ffmpeg } from '../sources/media.js';

const ODD_VALUES = [
  null,
  true,
  -1,
  0,
  1,
  0.5,
  3,
  1e-320,
  2 ** 32,
  2 ** 53 - 1,
  1e308,
  '',
  'a\nb',
  '\0',
  'constructor',
  [],
  {},
];

/** The bytes with a few changed, and perhaps cut off. */
function changedBytes(bytes, places = fc.nat(bytes.length - 1)) {
  const byte = fc.oneof(fc.constantFrom(0, 1, 10, 127, 128, 255), fc.integer({ min: 32, max: 63 }), fc.nat(255));
  const changes = fc.array(fc.tuple(places, byte), { minLength: 1, maxLength: 4 });
  return fc.tuple(changes, fc.nat(6 * bytes.length)).map(([edits, length]) => {
    const copy = Buffer.from(bytes);
    for (const [at, value] of edits) copy[at] = value;
    return copy.subarray(0, length);
  });
}

/** The document as JSON, with a few of its values replaced or left out. */
function changedValues(document) {
  let count = 0;
  JSON.stringify(document, (_, value) => {
    count++;
    return value;
  });
  const change = fc.tuple(fc.nat(count - 1), fc.constantFrom(undefined, ...ODD_VALUES));
  return fc.array(change, { minLength: 1, maxLength: 3 }).map((changes) => {
    const byPlace = new Map(changes);
    let place = -1;
    return JSON.stringify(document, (_, value) => (byPlace.has(++place) ? byPlace.get(place) : value)) ?? '';
  });
}

/** Some inputs must be read and some refused, or the changes do not reach the parser's depths. */
async function fuzz(inputs, read, numRuns = 120) {
  const seen = new Set();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
      seen.add('read');
    } catch (error) {
      if (!(error instanceof InputError) || /\p{Cc}/u.test(error.message)) throw error;
      seen.add('refused');
    }
  });
  await fc.assert(property, { seed: 1, numRuns });
  expect(seen.size).toBe(2);
}

function fuzzFile(root, name, inputs, read) {
  return fuzz(inputs, (content) => {
    writeFileSync(join(root, name), content);
    return read(join(root, name));
  });
}

async function readSamples(path) {
  for await (const { timeSeconds, rateHz } of await openIq(path)) {
    expect(timeSeconds >= 0 && rateHz > 0 && Number.isFinite(timeSeconds + rateHz)).toBe(true);
  }
}

const SAMPLES = Buffer.from(noiseBytes(400, 20).buffer);
const capture = (start, second) => ({
  'core:sample_start': start,
  'core:header_bytes': 2,
  'core:frequency': 2.4e9,
  'core:datetime': `2024-03-04T10:00:0${second}.5Z`,
});
const SIGMF = {
  global: {
    'core:datatype': 'ci8',
    'core:sample_rate': 1e6,
    'core:num_channels': 1,
    'core:offset': 0,
    'core:trailing_bytes': 2,
    'core:dataset': 'a.sigmf-data',
  },
  captures: [capture(0, 0), capture(50, 1), { ...capture(90, 2), 'core:global_index': 900 }],
  annotations: [{ 'core:sample_start': 0 }],
};

it('SigMF metadata', async () => {
  const inputs = fc.oneof(changedValues(SIGMF), changedBytes(Buffer.from(JSON.stringify(SIGMF))));
  await fuzzFile(folderWith({ 'a.sigmf-data': SAMPLES }), 'a.sigmf-meta', inputs, readSamples);
});

it('a SigMF archive', async () => {
  const root = folderWith({ 'a.sigmf-data': SAMPLES, 'a.sigmf-meta': SIGMF });
  const archive = execFileSync('tar', ['--format=pax', '-b1', '-cf-', 'a.sigmf-meta', 'a.sigmf-data'], {
    cwd: root,
  });
  // Each header's size and kind, and the start of each block.
  const within = fc.oneof(fc.nat(40), fc.integer({ min: 124, max: 135 }), fc.constant(156));
  const places = fc.tuple(fc.nat(archive.length / 512 - 3), within).map(([block, at]) => 512 * block + at);
  await fuzzFile(root, 'a.sigmf', changedBytes(archive, places), readSamples);
});

it('a WAV header', async () => {
  const root = folderWith({});
  const args = ['-f', 's8', '-ar', '2000000', '-ac', '2', '-i', '-', '-rf64', 'always', '-bitexact'];
  const wav = readFileSync(ffmpeg(args, join(root, 'a.wav'), SAMPLES));
  await fuzzFile(root, 'a.wav', changedBytes(wav, fc.nat(wav.indexOf('data') + 8)), readSamples);
});

it('DroneRF CSV', async () => {
  const text = Buffer.from([...noiseBytes(40, 50)].map((value) => value.toFixed(6)).join());
  await fuzzFile(folderWith({}), '10000L_0.csv', changedBytes(text), readSamples);
});

async function readLabels(root) {
  for (const { labels, frameRateHz = 30 } of await loadDataset(root)) {
    expect(frameRateHz).toBeGreaterThan(0);
    for (const { box } of [...labels.values()].flat())
      expect(Number.isFinite(box.x + box.y) && box.width > 0).toBe(true);
  }
}

const COCO = {
  images: [{ id: 1, file_name: 'a.png', width: 200, height: 100, video_id: 1 }],
  annotations: [{ image_id: 1, category_id: 1, bbox: [1, 2, 3, 4], iscrowd: 0, track_id: 1 }],
  categories: [{ id: 1, name: 'drone' }],
};
const VOC =
  '<annotation><filename>a.png</filename><size><width>200</width></size><object><name>drone</name>' +
  '<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>30</xmax><ymax>40</ymax></bndbox></object></annotation>';
const YOLO = { 'images/a.png': picture, 'labels/a.txt': '0 0.5 0.5 0.1 0.1' };
const MOT = { 'img1/1.png': picture, 'gt/gt.txt': '1,1,5,5,9,9', 'gt/labels.txt': 'drone' };

it.each([
  ['coco.json', changedValues(COCO), { 'a.png': picture }],
  [
    'a.xml',
    changedBytes(Buffer.from(VOC), fc.oneof(fc.nat(VOC.length - 1), fc.constant(VOC.indexOf('30')))),
    { 'a.png': picture },
  ],
  ['data.yaml', changedValues({ path: '.', train: ['images'], val: 'images', names: { 0: 'drone' } }), YOLO],
  ['seqinfo.ini', changedBytes(Buffer.from('imDir=img1\nframeRate=3\nseqLength=1\n')), MOT],
])('labels in %s', async (name, inputs, files) => {
  const root = folderWith(files);
  await fuzzFile(root, name, inputs, () => readLabels(root));
});

it('a table of clips', async () => {
  const table = Buffer.from('clip,split,distance\n"A_1",train,close\n"A_2",test,\n');
  await fuzzFile(folderWith({}), 'clips.csv', changedBytes(table), readClipTable);
});

it('a manifest of scenes', async () => {
  const manifest = {
    scenes: [
      {
        name: 'a',
        thermal: 'a',
        rf: { file: 'a', offset: 1, rate: 1e6 },
        flights: [
          [1, 2],
          [3, 4],
        ],
      },
    ],
  };
  const inputs = fc.oneof(changedValues(manifest), changedBytes(Buffer.from(JSON.stringify(manifest))));
  await fuzzFile(folderWith({ a: '' }), 'scenes.yaml', inputs, readManifest);
});

it("a model's metadata", async () => {
  const properties = toProperties({ ...METADATA, trainedOn: [{ name: 'a', sha256: 'b' }] });
  const inputs = fc.nat(properties.length - 1).chain((place) => {
    const { key, value } = properties[place];
    const values = fc.oneof(
      changedBytes(Buffer.from(value)).map(String),
      ...(/^[[{]/.test(value) ? [changedValues(JSON.parse(value))] : []),
    );
    return values.map((changed) => properties.with(place, { key, value: changed }));
  });
  await fuzz(inputs, (changed) => toProperties(fromProperties(changed, 'a.onnx')), 1000);
});

it('a safetensors header', async () => {
  const header = {
    'a\n': { dtype: 'F32', shape: [2, 1], data_offsets: [0, 8] },
    b: { dtype: 'F16', shape: [4], data_offsets: [8, 16] },
  };
  const read = (json) => {
    const file = Buffer.concat([Buffer.alloc(8), Buffer.from(json), Buffer.alloc(16)]);
    file.writeUInt32LE(file.length - 24);
    for (const { shape, data } of parseSafetensors(file, 'a').values())
      expect(data).toHaveLength(shape.reduce((product, side) => product * side, 1));
  };
  await fuzz(changedValues(header), read, 400);
});

// Only FFmpeg writes what this reader gets, so the one damage that can reach it is a cut, when FFmpeg dies.
it('NUT that is cut off anywhere gives whole frames, and then its end', async () => {
  const args = [
    '-f',
    'lavfi',
    '-i',
    'color=white:16x16:d=0.2',
    '-pix_fmt',
    'gray',
    '-c:v',
    'rawvideo',
    '-write_index',
    '0',
  ];
  const stream = readFileSync(ffmpeg(args, join(folderWith({}), 'a.nut')));
  const counts = new Set();
  for (let length = 0; length <= stream.length; length += 19) {
    const nut = new NutReader(new ByteReader([stream.subarray(0, length)].values()));
    const readAll = async () => {
      await nut.readHeader();
      for (let count = 1; ; count++) {
        const pixels = new Uint8Array(256);
        expect(await nut.readFrame(pixels)).toBeCloseTo((count - 1) / 25);
        counts.add(`${count}: ${pixels.at(-1)}`);
      }
    };
    await expect(readAll()).rejects.toBeInstanceOf(EndOfStream);
  }
  expect([...counts].slice(0, 4)).toEqual(['1: 255', '2: 255', '3: 255', '4: 255']);
});
