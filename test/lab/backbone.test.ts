import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { loadBackbone } from '../../src/lab/backbone.js';
import * as nn from '../../src/nn/index.js';
import { parseSafetensors } from '../../src/nn/safetensors.js';
import { largestDifference, METADATA } from '../nn/fixtures.js';

const folder = mkdtempSync(join(tmpdir(), 'lapwing-backbone-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function safetensors(tensors: Record<string, [dtype: string, shape: number[], data: ArrayBufferView]>) {
  let end = 0;
  const entries = Object.entries(tensors).map(([name, [dtype, shape, { byteLength }]]) => {
    end += byteLength;
    return [name, { dtype, shape, data_offsets: [end - byteLength, end] }];
  });
  const header = Buffer.from(JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) }));
  const bodies = Object.values(tensors).map(([, , { buffer }]) => Buffer.from(buffer));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...bodies]);
}

const TINY = safetensors({ 'stem.weight': ['F32', [1, 3, 1, 1], Float32Array.of(1, 2, 3)] });
const tiny = (pictures: nn.Value, name: string) =>
  nn.conv(pictures, `${name}.stem`, { channels: 1, kernel: 1, bias: false });

describe('safetensors', () => {
  test('reads every floating-point type, and leaves integers out', () => {
    const file = safetensors({
      half: ['F16', [4], Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7bff)],
      brain: ['BF16', [1, 1], Uint16Array.of(0xc049)],
      double: ['F64', [], Float64Array.of(0.25)],
      count: ['I64', [], BigInt64Array.of(7n)],
    });
    expect([...parseSafetensors(file, 'a')].map(([name, { data }]) => [name, [...data]])).toEqual([
      ['half', [1, -2.5, 2 ** -24, 65504]],
      ['brain', [-3.140625]],
      ['double', [0.25]],
    ]);
  });

  test('any cut is refused, and any changed byte is read or refused', () => {
    const place = fc.nat(TINY.length - 1);
    const property = fc.property(place, fc.nat(255), (at, byte) => {
      expect(() => parseSafetensors(TINY.subarray(0, at), 'a')).toThrow(InputError);
      try {
        parseSafetensors(Uint8Array.from(TINY).with(at, byte), 'a');
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('a backbone', () => {
  test('of another network is refused', async () => {
    const path = join(folder, 'tiny.safetensors');
    writeFileSync(path, TINY);
    await expect(loadBackbone(path, 'net', nn.resNet50)).rejects.toThrow(/another network.*net\.conv1\.weight/);
    await expect(loadBackbone(join(folder, 'none.safetensors'), 'net', tiny)).rejects.toThrow('no such file');
  });

  test('is downloaded once, with the colours that it expects', async () => {
    const configuration = JSON.stringify({ pretrained_cfg: { mean: [0.5, 0.5, 0.5], std: [0.25, 0.25, 0.25] } });
    const files = { '/a/tiny/resolve/main/config.json': configuration, '/a/tiny/resolve/main/model.safetensors': TINY };
    const server = createServer(({ url }, reply) => reply.writeHead(url in files ? 200 : 404).end(files[url]));
    await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
    vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
    vi.stubEnv('XDG_CACHE_HOME', folder);
    await loadBackbone('a/tiny', 'net', tiny);
    await expect(loadBackbone('a/other', 'net', tiny)).rejects.toThrow(/cannot download config.json \(HTTP 404\)/);
    server.close().closeAllConnections();
    const { weights, source } = await loadBackbone('a/tiny', 'net', tiny);
    expect([...weights.get('net.stem.weight')!, ...weights.get('net.input.deviation')!]).toEqual([
      1, 2, 3, 0.25, 0.25, 0.25,
    ]);
    expect(source.name).toBe('a/tiny');
  });
});

// The oracle is bench/peers/timm_logits.py.
describe('an imported checkpoint answers as it does in timm', () => {
  const oracle = JSON.parse(readFileSync(join(import.meta.dirname, 'timm-logits.json'), 'utf8'));
  const efficient = (size) => (pictures, name) =>
    nn.efficientNetFeatures(pictures, name, { size, attention: 'squeeze' });
  const side = 96;
  const pictures = new Float32Array(3 * side * side).map((_, at) => {
    const [colour, y, x] = [Math.floor(at / side ** 2), Math.floor(at / side) % side, at % side];
    return 0.5 + 0.5 * Math.sin(0.11 * x * (colour + 1) + 0.002 * y * y);
  });

  test.for([
    ['timm/efficientnet_b0.ra_in1k', efficient('b0'), 'classifier'],
    ['timm/efficientnet_b1.ra4_e3600_r240_in1k', efficient('b1'), 'classifier'],
    ['timm/resnet50.a1_in1k', nn.resNet50, 'fc'],
  ] as const)('%s', { timeout: 180_000 }, async ([name, network, head], { skip }) => {
    const { weights } = await loadBackbone(name, 'net', network).catch((error) => {
      skip(error.message.includes('cannot download'), 'the model hub cannot be reached');
      throw error;
    });
    const networks = (graph: nn.Graph) => ({
      logits: nn.dense(nn.mean(network(graph.input('pictures', [3, side, side]), 'net'), [2, 3]), `net.${head}`, 1000),
    });
    const session = await nn.parseModel(nn.exportModel({ networks, weights, metadata: METADATA })).session(['logits']);
    const { logits } = await session.run({ pictures });
    await session.release();
    expect(largestDifference(logits.subarray(0, oracle[name].length), oracle[name])).toBeLessThan(2e-3);
  });
});
