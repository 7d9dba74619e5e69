import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import h5wasm from 'h5wasm/node';
import { describe, expect, it } from 'vitest';
import { looksLikeIq, mainFileOf, openIq } from '../../../src/sources/iq/index.js';
import { chunksIn, expectRefusal, folder, noiseBytes, save, valuesIn } from './recordings.js';

const CI8 = { format: 'ci8', rateHz: 1e6 };
const asUnsigned = (bytes) => Uint8Array.from(bytes, (value) => value + 128);

describe('headerless I/Q', () => {
  it('names the flag that is missing', async () => {
    const path = save('capture.cs8', noiseBytes(1000, 5));
    expect(await looksLikeIq(path)).toBe(false);
    await expectRefusal(openIq(path), /--rf-format.*--rate.*--frequency/);
    await expectRefusal(openIq(path, { format: 'ci8' }), /--rate/);
    await expectRefusal(openIq(path, { ...CI8, format: 'int8' }), /--rf-format "int8"/);
  });

  it.each([0.4, 3, 20, 40])('refuses the wrong sign on noise of %d steps', async (deviation) => {
    const bytes = noiseBytes(4000, deviation);
    const [signed, unsigned] = [save('signed', bytes), save('unsigned', asUnsigned(bytes))];
    expect(await valuesIn(unsigned, { ...CI8, format: 'cu8' })).toEqual(await valuesIn(signed, CI8));
    await expectRefusal(chunksIn(unsigned, CI8), /look unsigned; try cu8/);
    await expectRefusal(chunksIn(signed, { ...CI8, format: 'cu8' }), /look signed; try ci8/);
  });

  it('does not take clipping, a full-scale tone or silence for the wrong sign', async () => {
    const tone = Int8Array.from({ length: 4000 }, (_, at) => 126 * Math.sin(at));
    for (const bytes of [noiseBytes(4000, 150), noiseBytes(4000, 1500), tone, new Int8Array(4000)]) {
      expect(await valuesIn(save('loud', bytes), CI8)).toHaveLength(4000);
    }
  });

  it('reads standard input, and reports a cut-off sample at its end', () => {
    const reader = new URL('../../../dist/sources/iq/index.js', import.meta.url);
    const script = `const { openIq } = await import('${reader}');
      for await (const chunk of await openIq('-', ${JSON.stringify(CI8)})) console.log(chunk.firstSample, chunk.samples.length);`;
    const run = (count) =>
      spawnSync(process.execPath, ['--input-type=module', '-e', script], {
        input: noiseBytes(count, 5),
        encoding: 'utf8',
      });
    expect(run(300_000)).toMatchObject({ status: 0, stdout: '0 262144\n131072 37856\n' });
    expect(run(7)).toMatchObject({
      stdout: '0 6\n',
      stderr: expect.stringContaining('standard input: the last ci8 sample is cut off'),
    });
    expect(run(0).stderr).toContain('no samples');
  });

  it.skipIf(process.platform === 'win32')('reads a named pipe, which looking at does not drain', async () => {
    const path = join(folder, 'pipe');
    execFileSync('mkfifo', [path]);
    expect(await looksLikeIq(path)).toBe(false);
    const [values] = await Promise.all([valuesIn(path, CI8), writeFile(path, Int8Array.of(64, -32))]);
    expect(values).toEqual([0.5, -0.25]);
  });
});

describe('I/Q WAV', () => {
  const raw = save('raw', noiseBytes(2000, 20));
  function wav(name, { rate = 2e6, channels = 2 }, ...args) {
    const input = ['-f', 's8', '-ar', `${rate}`, '-ac', `${channels}`, '-i', raw];
    execFileSync('ffmpeg', ['-v', 'error', '-y', ...input, ...args, '-f', 'wav', join(folder, name)]);
    return join(folder, name);
  }

  it.each(['u8', 's16le', 's24le', 's32le', 'f32le', 'f64le'])('reads %s as WAV and RF64', async (codec) => {
    for (const rf64 of ['never', 'always']) {
      const path = wav(codec, {}, '-c:a', `pcm_${codec}`, '-rf64', rf64);
      expect(await looksLikeIq(path)).toBe(true);
      expect(await chunksIn(path)).toEqual(await chunksIn(raw, { ...CI8, rateHz: 2e6 }));
    }
  });

  it('takes the frequency from either kind of auxi chunk, which tells it from sound', async () => {
    const sound = wav('sound', { rate: 48_000 });
    expect(await looksLikeIq(sound)).toBe(false);
    const binary = Buffer.alloc(68);
    binary.writeUInt32LE(2_440_000_000, 32);
    for (const body of [
      binary,
      Buffer.from('<?xml version="1.0"?><Definition RadioCenterFreq="2440000000"/>', 'utf16le'),
    ]) {
      const path = save(
        'tuned',
        Buffer.concat([readFileSync(sound), Buffer.from('auxi'), Buffer.of(body.length, 0, 0, 0), body]),
      );
      expect(await looksLikeIq(path)).toBe(true);
      expect(await chunksIn(path)).toMatchObject([{ centreHz: 2440e6, samples: { length: 2000 } }]);
    }
  });

  it('refuses one channel and a cut-off file', async () => {
    await expectRefusal(openIq(wav('mono', { channels: 1 })), /has 2 channels, and this has 1/);
    await expectRefusal(openIq(save('short', readFileSync(wav('whole', {})).subarray(0, -8))), /cut off/);
  });
});

describe('DroneRF CSV', () => {
  const read = async (text, options) =>
    (await valuesIn(save('10000L_9.csv', text), options)).map((value) => value * 32_768);

  it('reads a pair of unequal length as two channels, from either file', async () => {
    const values = Array.from({ length: 300_000 }, (_, at) => (at % 9001) - 4500);
    const low = save('10100L_3.csv', `${values.map((value) => value.toFixed(6))}\n`);
    const high = save('10100H_3.csv', '7.000000,8.000000\n');
    expect((await chunksIn(high)).map(({ samples, ...chunk }) => chunk)).toMatchObject([
      { channel: 0, centreHz: 2420e6, rateHz: 40e6, continues: false },
      { channel: 1, centreHz: 2460e6, continues: false },
      { channel: 0, firstSample: 131_072, continues: true },
    ]);
    expect((await valuesIn(low)).map((value) => value * 32_768).join()).toBe(values.join());
    expect(mainFileOf(high)).toBe(low);
    expect(await looksLikeIq(save('renamed', readFileSync(low)))).toBe(true);
    expect(await openIq(join(folder, 'renamed'))).toMatchObject({ kind: 'DroneRF CSV', channels: 1, rateHz: 40e6 });
  });

  it('reads real samples on request', async () => {
    expect(await read('1,2,3', { csvReading: 'real' })).toEqual([1, 0, 2, 0, 3, 0]);
  });

  it('reads any number as JavaScript does, however it is set apart', async () => {
    const numbers = fc.array(fc.tuple(fc.double({ min: -1e6, max: 1e6, noNaN: true }), fc.integer()), { minLength: 1 });
    const separators = fc.constantFrom(',', ', ', ';', '\t', '\r\n', ',\n', ' ');
    const property = fc.asyncProperty(numbers, separators, async (pairs, separator) => {
      const found = await read(pairs.flat().join(separator));
      expect(found).toHaveLength(2 * pairs.length);
      for (const [at, value] of pairs.flat().entries())
        expect(Math.abs(found[at] - value)).toBeLessThan(1e-6 * Math.abs(value) + 1e-30);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it.each(['\ufeff1.5,-2\r\n', '"1.5","-2"', '1,5;-2,0', '1.5,-2,,,\n,,,\n', '+1.5,-2E+00'])(
    'reads %j as spreadsheets save it',
    async (text) => {
      expect(await read(text)).toEqual([1.5, -2]);
    },
  );

  it.each([
    ['1,NaN,3,4', /value 2 is "NaN"/],
    ['1,2,,3,4', /value 3 is empty/],
    ['I,Q\n1,2', /no header/],
    ['1,000000\n2,000000', /decimal point/],
    ['1,2,3', /cut off/],
    ['1,1e99', /Infinity/],
    ['\n', /no samples/],
    ['7'.repeat(600_000), /value 1 is "7{20}"/],
  ])('refuses bad text %#', (text, pattern) => expectRefusal(read(text), pattern));

  it('neither guesses the rate of another table nor takes it for radio', async () => {
    const path = save('boxes.csv', '1,2,3,4\n'.repeat(900));
    expect(await looksLikeIq(path)).toBe(false);
    await expectRefusal(openIq(path), /--rate/);
  });
});

describe('DroneRFa', () => {
  async function saveHdf5(name, vectors) {
    await h5wasm.ready;
    const file = new h5wasm.File(join(folder, name), 'w');
    for (const [key, data] of Object.entries(vectors))
      file.create_dataset({ name: key, data, shape: [1, data.length] });
    file.close();
    return join(folder, name);
  }
  const of = (...values) => Float64Array.from(values);

  it('reads both receivers', async () => {
    const path = await saveHdf5('both', { RF0_I: of(1, 3), RF0_Q: of(2, 4), RF1_I: of(5, 7), RF1_Q: of(6, 8) });
    expect(await looksLikeIq(path)).toBe(true);
    expect(await chunksIn(path)).toMatchObject([
      { channel: 0, centreHz: 2440e6, rateHz: 100e6, samples: [1, 2, 3, 4] },
      { channel: 1, centreHz: 5800e6, samples: [5, 6, 7, 8] },
    ]);
  });

  it('breaks after ten million samples', async () => {
    const zeros = new Float32Array(10_000_010);
    const breaks = [];
    for await (const chunk of await openIq(await saveHdf5('long', { RF0_I: zeros, RF0_Q: zeros }))) {
      if (!chunk.continues) breaks.push(chunk.firstSample);
    }
    expect(breaks).toEqual([0, 10_000_000]);
  });

  it('follows no link to another file', async () => {
    await saveHdf5('target', { RF0_I: of(1, 2), RF0_Q: of(1, 2) });
    const file = new h5wasm.File(join(folder, 'links'), 'w');
    for (const name of ['RF0_I', 'RF0_Q']) file.create_external_link('target', name, name);
    file.close();
    await expectRefusal(openIq(join(folder, 'links')), /stored in this file/);
  });

  it('refuses other contents, NaNs and damage', async () => {
    await expectRefusal(openIq(await saveHdf5('other', { x: of(1, 2) })), /not a DroneRFa file/);
    await expectRefusal(openIq(await saveHdf5('uneven', { RF0_I: of(1, 2), RF0_Q: of(1, 2, 3) })), /differ in length/);
    const path = await saveHdf5('nan', { RF0_I: of(1, 2), RF0_Q: of(1, Number.NaN) });
    await expectRefusal(chunksIn(path), /sample 1 is NaN/);
    await expectRefusal(openIq(save('damaged', readFileSync(path).subarray(0, 300))), /cut off or damaged/);
  });
});
