import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import fc from 'fast-check';
import * as onnx from 'onnx-buf';
import { afterAll, describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { withChecksum } from '../../src/nn/checksum.js';
import * as nn from '../../src/nn/index.js';
import { startingWeights } from '../../src/nn/training/step.js';
import { METADATA, normals } from './fixtures.js';

const folder = mkdtempSync(join(tmpdir(), 'lapwing-model-'));
afterAll(() => rmSync(folder, { recursive: true }));

function networks(graph: nn.Graph) {
  const features = nn.batchNorm(nn.conv(graph.input('image', [1, 4, 4]), 'conv', { channels: 2 }), 'norm');
  return { features: nn.flatten(features), score: nn.dense(graph.input('pair', [3]), 'score', 1) };
}

const described = new nn.Graph('inference');
networks(described);
const weights = startingWeights(described, 1);
const bytes = nn.exportModel({ networks, weights, metadata: METADATA });

/** A changed model with a valid checksum. */
function edited(edit: (model: onnx.ModelProto) => void) {
  const model = fromBinary(onnx.ModelProtoSchema, bytes);
  model.metadataProps.pop();
  edit(model);
  return withChecksum(toBinary(onnx.ModelProtoSchema, model));
}

function withProperty(name: string, value: string) {
  return edited(({ metadataProps }) => Object.assign(metadataProps.find(({ key }) => key === name)!, { value }));
}

test('a file gives back its metadata and its unfolded weights', async () => {
  writeFileSync(join(folder, 'model.onnx'), bytes);
  const model = await nn.readModel(join(folder, 'model.onnx'));
  expect(model.metadata).toEqual(METADATA);
  expect(model.outputNames).toEqual(['features', 'score']);
  model.weights().get('norm.scale')!.fill(9);
  expect(model.weights()).toEqual(weights);
});

test('a session needs only the inputs of its own outputs', async () => {
  const session = await nn.parseModel(bytes).session(['score']);
  expect(session.inputShapes).toEqual({ pair: [3] });
  expect(await session.run({ pair: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1) })).toEqual({
    score: weights.get('score.weight'),
  });
  await expect(session.run({ pair: normals(4) })).rejects.toThrow('samples of 3 numbers, and got 4');
  await expect(session.run({})).rejects.toThrow('and got 0');
});

test('the networks of one session may have different batch sizes', async () => {
  const session = await nn.parseModel(bytes).session(['features', 'score']);
  const { features, score } = await session.run({ image: normals(2 * 16), pair: normals(5 * 3) });
  expect([features.length, score.length]).toEqual([2 * 32, 5]);
});

test('export names a weight that is missing', () => {
  expect(() => nn.exportModel({ networks, weights: new Map(), metadata: METADATA })).toThrow('conv.weight needs 18');
});

describe('a bad model is refused', () => {
  const outside = {
    dataLocation: onnx.TensorProto_DataLocation.EXTERNAL,
    externalData: [create(onnx.StringStringEntryProtoSchema, { key: 'location', value: 'weights.bin' })],
  };
  const constant = (model: onnx.ModelProto) => model.graph!.node.find(({ opType }) => opType === 'Constant')!;

  test.each<[string, Uint8Array, string]>([
    ['empty', new Uint8Array(), 'is empty'],
    ['text', Buffer.from('version https://git-lfs.github.com/spec/v1\n'), 'not an ONNX model'],
    ['cut off', bytes.subarray(0, 300), 'cut off'],
    ['foreign', edited((model) => model.metadataProps.splice(0)), 'not a Lapwing model'],
    ['newer', withProperty('format_version', '2'), 'format 2 is newer than 1'],
    ['bad classes', withProperty('classes', '[1]'), '"classes" is missing or damaged'],
    ['bad JSON', withProperty('settings', '{'), '"settings" is missing or damaged'],
    ['external weight', edited((model) => Object.assign(model.graph!.initializer[0]!, outside)), 'other files'],
    ['external constant', edited((model) => Object.assign(constant(model).attribute[0]!.t!, outside)), 'other files'],
    [
      'subgraph',
      edited((m) => Object.assign(constant(m).attribute[0]!, { g: create(onnx.GraphProtoSchema) })),
      'parts',
    ],
    ['short weight', edited((model) => model.graph!.initializer[0]!.dims.push(2n)), 'parts of ONNX'],
  ])('%s', (_, file, cause) => {
    expect(() => nn.parseModel(file, 'x.onnx')).toThrow(InputError);
    expect(() => nn.parseModel(file, 'x.onnx')).toThrow(new RegExp(`^x.onnx: .*${cause}.*$`));
  });

  test('a missing file, a folder, a missing output, an unknown operation', async () => {
    await expect(nn.readModel(join(folder, 'absent.onnx'))).rejects.toThrow(
      'absent.onnx: cannot read the model (no such',
    );
    await expect(nn.readModel(folder)).rejects.toThrow(InputError);
    await expect(nn.parseModel(bytes).session(['boxes'])).rejects.toThrow('no output "boxes"');
    const unknown = edited((model) => Object.assign(model.graph!.node[0]!, { opType: 'Unheard' }));
    await expect(nn.parseModel(unknown).session(['features'])).rejects.toThrow(InputError);
  });

  test('any changed byte, any cut, any noise', () => {
    const place = fc.integer({ min: 0, max: bytes.length - 1 });
    const damaged = fc.oneof(
      fc.tuple(place, fc.integer({ min: 1, max: 255 })).map(([at, bits]) => bytes.with(at, bytes[at]! ^ bits)),
      place.map((at) => bytes.subarray(0, at)),
      fc.uint8Array({ maxLength: 200 }),
    );
    const refused = (file: Uint8Array) => void expect(() => nn.parseModel(file)).toThrow(InputError);
    fc.assert(fc.property(damaged, refused), { seed: 1, numRuns: 3000 });
  });
});
