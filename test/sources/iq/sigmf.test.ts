import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { looksLikeIq, mainFileOf, openIq } from '../../../src/sources/iq/index.js';
import { MAX_METADATA_BYTES } from '../../../src/sources/iq/sigmf-metadata.js';
import { writeSigmf, writeSigmfAnnotations } from '../../../src/sources/iq/write-sigmf.js';
import { describeWithRealData, realData } from '../../shared-data.js';
import { chunksIn, expectRefusal, folder, noiseBytes, save, saveSigmf, valuesIn } from './recordings.js';

const counting = (count) => Int8Array.from({ length: count }, (_, at) => at);
const breaksIn = async (path) =>
  (await chunksIn(path)).map(({ continues, timeSeconds }) => [continues, Number(timeSeconds.toFixed(6))]);
const json = (path) => JSON.parse(readFileSync(path, 'utf8'));

describe('reading SigMF', () => {
  const VALUES = [-1, 0.5, 0, -0.25, 0.75, 0.125];
  const wide = ['f32', 'f64', 'i16', 'u16', 'i32', 'u32'].flatMap((type) => [`${type}_le`, `${type}_be`]);
  it.each(['i8', 'u8', ...wide].flatMap((type) => [`c${type}`, `r${type}`]))(
    'scales %s to one range',
    async (datatype) => {
      const [, kind, bits, order] = /^.(.)(\d+)(.*)/.exec(datatype);
      const view = new DataView(new ArrayBuffer((VALUES.length * bits) / 8));
      for (const [place, value] of VALUES.entries()) {
        const stored = kind === 'f' ? value : (value + Number(kind === 'u')) * 2 ** (bits - 1);
        view[`set${{ f: 'Float', i: 'Int', u: 'Uint' }[kind]}${bits}`]((place * bits) / 8, stored, order === '_le');
      }
      const expected = datatype[0] === 'c' ? VALUES : VALUES.flatMap((value) => [value, 0]);
      expect(await valuesIn(saveSigmf(datatype, view, { datatype }))).toEqual(expected);
    },
  );

  it('skips each header and the trailer, counts from the offset, and parts the channels', async () => {
    save('odd.dat', Int8Array.of(99, 99, 99, 1, 2, 3, 4, 99, 5, 6, 7, 8, 99, 99));
    const global = { dataset: 'odd.dat', num_channels: 2, trailing_bytes: 2, offset: 50 };
    const path = saveSigmf('odd', undefined, global, [
      { sample_start: 50, header_bytes: 3 },
      { sample_start: 51, header_bytes: 1 },
    ]);
    expect(
      (await chunksIn(path)).map((each) => [
        each.channel,
        each.firstSample,
        each.continues,
        each.samples.map((v) => v * 128),
      ]),
    ).toEqual([
      [0, 0, false, [1, 2]],
      [1, 0, false, [3, 4]],
      [0, 1, true, [5, 6]],
      [1, 1, true, [7, 8]],
    ]);
  });

  it('breaks at lost samples and at a retuning, and nowhere else', async () => {
    const captures = [
      { sample_start: 0, global_index: 700, frequency: 1e9 },
      { sample_start: 10, global_index: 710, frequency: 1e9 },
      { sample_start: 20, global_index: 800, frequency: 1e9 },
      { sample_start: 30, global_index: 810, frequency: 2e9 },
      { sample_start: 40, global_index: 0, frequency: 2e9 },
    ];
    expect(await breaksIn(saveSigmf('gaps', counting(100), {}, captures))).toEqual([
      [false, 0],
      [true, 0.01],
      [false, 0.1],
      [false, 0.11],
      [false, 0.12],
    ]);
  });

  it('finds a gap from time stamps alone', async () => {
    const captures = ['00.000', '00.010', '07.500'].map((seconds, place) => ({
      sample_start: 10 * place,
      datetime: `2026-01-01T00:00:${seconds}Z`,
    }));
    expect(await breaksIn(saveSigmf('stamps', counting(60), {}, captures))).toEqual([
      [false, 0],
      [true, 0.01],
      [false, 7.5],
    ]);
  });

  it('reads the same from the metadata, the data and an archive', async () => {
    const [name, data] = ['long-name-'.repeat(11), noiseBytes(300_000, 9)];
    const meta = saveSigmf(name, data, { sha512: createHash('sha512').update(data).digest('hex') });
    const archives = ['pax', 'gnu'].map((format) => {
      const options = format === 'pax' ? ['--format=pax'] : [];
      execFileSync('tar', [...options, '-cf', format, `${name}.sigmf-data`, `${name}.sigmf-meta`], { cwd: folder });
      return join(folder, format);
    });
    const dataPath = meta.replace(/meta$/, 'data');
    for (const path of [meta, dataPath, ...archives]) {
      expect(await looksLikeIq(path)).toBe(true);
      expect(Buffer.from(Int8Array.from(await valuesIn(path), (value) => value * 128)).equals(Buffer.from(data))).toBe(
        true,
      );
    }
    expect(mainFileOf(dataPath)).toBe(meta);
    await expectRefusal(openIq(save('cut', readFileSync(archives[0]).subarray(0, 9000))), /archive is cut off/);
  });

  it('lets flags fill in what is missing, but not overrule', async () => {
    const flags = { rateHz: 5, centreHz: 7, format: 'cf32_le' };
    expect((await chunksIn(saveSigmf('no-rate', counting(2), { sample_rate: undefined }), flags))[0]).toMatchObject({
      rateHz: 5,
      centreHz: 7,
    });
    const complete = saveSigmf('complete', counting(2), {}, [{ sample_start: 0, frequency: 9 }]);
    expect((await chunksIn(save('complete.sigmf-meta', `\ufeff${readFileSync(complete)}`), flags))[0]).toMatchObject({
      rateHz: 1000,
      centreHz: 9,
    });
  });

  it.each([
    ['no rate', counting(4), { sample_rate: undefined }, /--rate/],
    ['no type', counting(4), { datatype: undefined }, /--rf-format/],
    ['no byte order', counting(4), { datatype: 'ci16' }, /"ci16" is not a sample type/],
    ['no data', undefined, {}, /no data.sigmf-data is missing/],
    ['a wrong checksum', counting(4), { sha512: '0'.repeat(128) }, /checksum/],
    ['half a sample', counting(5), {}, /cut off/],
    ['a NaN', Float32Array.of(0, 0, 1, Number.NaN), { datatype: 'cf32_le' }, /sample 1 is NaN/],
    ['the wrong sign', noiseBytes(2000, 8), { datatype: 'cu8' }, /core:datatype says cu8.*try ci8/],
    ['data in another folder', counting(4), { dataset: '../complete.sigmf-data' }, /same folder/],
    ['a rate in words', counting(4), { sample_rate: 'fast' }, /global.core:sample_rate/],
    ['too many channels', counting(4), { num_channels: 1e9 }, /num_channels/],
    ['deep nesting', counting(4), { x: JSON.parse(`${'['.repeat(70)}${']'.repeat(70)}`) }, /nests/],
    ['too much metadata', counting(4), { x: ' '.repeat(MAX_METADATA_BYTES) }, /limit of 32 MiB/],
  ])('refuses %s', (name, data, global, pattern) => expectRefusal(chunksIn(saveSigmf(name, data, global)), pattern));

  it('refuses captures past the end or out of order', async () => {
    const startingAt = (...starts) =>
      saveSigmf(
        'order',
        counting(20),
        {},
        starts.map((start) => ({ sample_start: start })),
      );
    await expectRefusal(openIq(startingAt(0, 11)), /samples end at 10/);
    await expectRefusal(openIq(startingAt(0, 5, 3)), /not in order/);
  });
});

describe('writing SigMF', () => {
  const FOUND = { firstSample: 2, sampleCount: 3, lowHz: 1e9, highHz: 2e9, label: 'DroneID', comment: 'seen' };

  it.each(['ci8', 'ci16_le', 'cf32_le'])('gives back samples, breaks and tuning as %s', async (format) => {
    const chunk = { rateHz: 10, centreHz: 5, channel: 0, samples: [0.5, -1] };
    const chunks = [
      { ...chunk, timeSeconds: 0, firstSample: 0, continues: false },
      { ...chunk, timeSeconds: 3, firstSample: 1, continues: false },
    ];
    const given = chunks.map((each) => ({ ...each, samples: Float32Array.from(each.samples) }));
    expect(await chunksIn(await writeSigmf(join(folder, 'written'), given, { format }))).toEqual(chunks);
  });

  it('keeps the metadata, sorts annotations, and points at data only in its own folder', async () => {
    const path = saveSigmf('source', counting(20), { offset: 100, author: 'A' }, [{ sample_start: 100 }]);
    save('source.sigmf-meta', JSON.stringify({ ...json(path), annotations: [{ 'core:sample_start': 105 }] }));
    mkdirSync(join(folder, 'results'));
    const [beside, apart] = [join(folder, 'found.sigmf-meta'), join(folder, 'results', 'found.sigmf-meta')];
    for (const out of [beside, apart]) await writeSigmfAnnotations(out, await openIq(path), [FOUND]);
    await writeSigmfAnnotations(beside, await openIq(beside), [FOUND]);
    expect(json(beside).annotations).toMatchObject([
      {
        'core:sample_start': 102,
        'core:sample_count': 3,
        'core:freq_lower_edge': 1e9,
        'core:freq_upper_edge': 2e9,
        'core:label': 'DroneID',
        'core:comment': 'seen',
      },
      { 'core:sample_start': 105 },
    ]);
    expect(await valuesIn(beside)).toEqual(await valuesIn(path));
    expect(json(apart).global).toMatchObject({ 'core:author': 'A', 'core:metadata_only': true });
    expect(json(apart).global).not.toHaveProperty('core:dataset');
  });

  it("never replaces the user's file", async () => {
    const path = saveSigmf('own', counting(20), {});
    const before = readFileSync(path);
    await expectRefusal(writeSigmfAnnotations(path, await openIq(path), [FOUND]), /not replaced/);
    expect(readFileSync(path)).toEqual(before);
  });
});

describeWithRealData('real radio recordings', () => {
  it('reads a DroneRF CSV as its SigMF copy', async () => {
    const stem = realData('rf/dronerf-runs/10000L_0');
    expect((await valuesIn(`${stem}.csv`)).join()).toBe((await valuesIn(`${stem}.sigmf-meta`)).join());
  });

  it('keeps separate windows apart', async () => {
    const chunks = await chunksIn(realData('rf/dronerf-windows/10000L_20.sigmf-meta'));
    expect(chunks.filter(({ continues }) => !continues)).toHaveLength(100);
    expect(chunks.at(-1).timeSeconds).toBeCloseTo(0.125, 3);
  });
});
