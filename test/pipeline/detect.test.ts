import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { detect, detectAll, detectFrames, InputError } from '../../src/index.js';
import { merge } from '../../src/pipeline/merge.js';
import { collect, scratchFolder } from '../sources/media.js';
import { emptySky, SIZE, saveClip } from './clips.js';

const at = scratchFolder();
const clips = [20, 21, 22, 23].map((count) => saveClip(at(`${count}.mp4`), emptySky(count)));

describe('detect', () => {
  it('reports progress and ends with a summary', async () => {
    const progress = [];
    const records = await collect(detect(clips[0], { onProgress: (step) => progress.push(step) }));
    expect(progress[0]).toEqual({ source: clips[0], stage: 'detecting', readSeconds: 0, durationSeconds: 2 });
    expect(records.at(-1)).toMatchObject({
      type: 'summary',
      sensorAssumed: true,
      frameCount: 20,
      incidents: [],
      ...SIZE,
    });
    expect(records.at(-1).durationSeconds).toBeCloseTo(2);
  });

  it.each([
    [{ sensor: 'sonar' }, 'no sonar detector'],
    [{ recipe: 'toString' }, 'choose from default'],
    [{ minScore: 2 }, 'from 0 to 1'],
    [{ modelPath: at('missing.onnx') }, 'missing.onnx'],
  ])('refuses %o', async (options, message) => {
    await expect(collect(detect(clips[0], options))).rejects.toThrow(message);
  });
});

describe('detectFrames', () => {
  const frame = (index, pixels) => ({ index, timeSeconds: index / 10, ...SIZE, pixels });

  it('says what it found before the frames broke off', async () => {
    const [still] = emptySky(1);
    const frames = (function* () {
      for (let index = 0; index < 100; index++) yield frame(index, still);
      throw new Error('unplugged');
    })();
    const findings = [];
    const run = async () => {
      for await (const finding of detectFrames(frames)) findings.push(finding);
    };
    await expect(run()).rejects.toThrow('unplugged');
    expect(findings).toContainEqual(expect.objectContaining({ type: 'health', problem: 'frozen' }));
  });

  it('refuses frames of the wrong length or order', async () => {
    const [pixels] = emptySky(1);
    await expect(collect(detectFrames([frame(0, pixels.slice(1))]))).rejects.toThrow(InputError);
    await expect(collect(detectFrames([frame(1, pixels), frame(0, pixels)]))).rejects.toThrow('at least 0.1 s');
  });
});

describe('detectAll', () => {
  it('gives each recording the same records on any number of threads, past a bad file', async () => {
    const paths = [at('missing.mp4'), ...clips, clips[0]];
    const run = async (jobs) => {
      const records = await collect(detectAll(paths, { jobs, minScore: 0 }));
      return paths.map((path) => records.filter(({ source }) => source === path));
    };
    const alone = await run(1);
    expect(alone.map((records) => records.at(-1).frameCount ?? records.at(-1).type)).toEqual([
      'error',
      20,
      21,
      22,
      23,
      20,
    ]);
    expect(alone[1].filter(({ type }) => type === 'summary')).toHaveLength(1);
    expect(await run(3)).toEqual(alone);
  });

  it('throws the reason for an abort, and leaves no output half-written', async () => {
    const stop = new AbortController();
    const options = { jobs: 2, out: at('out'), signal: stop.signal, onProgress: () => stop.abort(new Error('enough')) };
    await expect(collect(detectAll(clips, options))).rejects.toThrow('enough');
    expect(readdirSync(at('out'))).toEqual([]);
  });
});

it('merge runs no lane ahead of its reader, and ends them all', async () => {
  const made = [0, 0];
  const ended = [];
  const lanes = made.map(async function* (_, lane) {
    try {
      for (;;) yield made[lane]++;
    } finally {
      ended.push(lane);
    }
  });
  for await (const _ of merge(lanes, () => ended.push('stop'))) {
    await new Promise(setImmediate);
    break;
  }
  expect(made).toEqual([2, 1]);
  expect(ended).toEqual(['stop', 0, 1]);
});
