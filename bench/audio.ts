// Acoustic detection on an hour-long file, and the published log-mel front end beside librosa's.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PUBLISHED_MEL } from '../src/acoustic/features.js';
import { LogMel } from '../src/dsp/log-mel.js';
import { readSamples } from '../src/lab/acoustic/library.js';
import { loadSounds } from '../src/lab/datasets/sounds.js';
import { type Command, cpuMilliseconds, lapwing, outputOf, peakMegabytes, wallMilliseconds } from './measure.js';
import { runPython } from './peers/python.js';
import { figure, interleave, markdownTable, median, type Settings } from './suite.js';

const HOUR_SECONDS = 3600;
const CLIP_SECONDS = 10;
const TARGET_SECONDS_PER_CPU_SECOND = 300;
const TARGET_RATIO = 2;
const MEL_RUNS = 200;

export async function audioSuite({ dataFolder, scratchFolder, split, repeats }: Settings): Promise<string> {
  const clips = loadSounds(join(dataFolder, 'halmstad', 'Audio'), { split }).map(({ path }) => path);
  const at = (name: string): string => join(scratchFolder, name);
  const ffmpeg = (...args: string[]): string => outputOf(['ffmpeg', '-v', 'error', ...args]);
  ffmpeg(
    ...clips.flatMap((path) => ['-i', path]),
    '-filter_complex',
    `concat=n=${clips.length}:v=0:a=1`,
    '-ac',
    '2',
    '-ar',
    '48000',
    at('clips.wav'),
  );
  ffmpeg(
    '-stream_loop',
    `${Math.ceil(HOUR_SECONDS / CLIP_SECONDS / clips.length)}`,
    '-i',
    at('clips.wav'),
    '-af',
    `atrim=end_sample=${HOUR_SECONDS * 48_000}`,
    at('hour.wav'),
  );
  const detect = (path: string, ...args: string[]): Command => lapwing('detect', '--json', '--audio', path, ...args);
  const out = ['--out', at('out')];
  // This unmeasured run also brings the program and the file into the cache.
  const windowCount = outputOf(detect(at('hour.wav'))).split('"type":"window"').length - 1;
  if (windowCount !== HOUR_SECONDS) throw new Error(`The hour gave ${windowCount} windows.`);

  const samples = await readSamples(clips[0]!, PUBLISHED_MEL.rateHz);
  writeFileSync(at('samples.f32'), samples);
  const mel = new LogMel(PUBLISHED_MEL);
  const timeMel = (): number => {
    const before = process.cpuUsage();
    for (let run = 0; run < MEL_RUNS; run++) mel.compute(samples);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000 / MEL_RUNS;
  };
  timeMel();
  const speed = (command: Command): number => (1000 * HOUR_SECONDS) / cpuMilliseconds(command);
  const results = await interleave(repeats, {
    librosa: () => Number(runPython('log_mel.py', at('samples.f32'), at('librosa.f32'), MEL_RUNS)),
    mel: timeMel,
    hour: () => speed(detect(at('hour.wav'))),
    hourWithOut: () => speed(detect(at('hour.wav'), ...out)),
    oneClip: () => wallMilliseconds(detect(clips[0]!)),
  });
  const [ours, theirs] = [
    mel.compute(samples),
    new Float32Array(new Uint8Array(readFileSync(at('librosa.f32'))).buffer),
  ];
  if (ours.length !== theirs.length)
    throw new Error(`librosa gave ${theirs.length} values, and Lapwing ${ours.length}.`);
  const worstDb = ours.reduce((worst, level, place) => Math.max(worst, Math.abs(level - theirs[place]!)), 0);

  const outcome = (value: number, target: number, unit: string): string =>
    `${target}${unit}: ${value >= target ? 'met' : 'missed'}`;
  const ratio = median(results.librosa) / median(results.mel);
  const memory = async (path: string): Promise<string> => figure([await peakMegabytes(detect(path))], 0, 'MB');
  return [
    '## Audio',
    `The hour is the ${clips.length} Halmstad \`${split}\` clips in a loop, as 48 kHz stereo WAV. Lapwing's figures include start-up and FFmpeg.`,
    markdownTable(
      ['Whole command', 'Figure', 'Target'],
      [
        [
          'Sound for each CPU second, one hour',
          figure(results.hour, 0, 's'),
          outcome(median(results.hour), TARGET_SECONDS_PER_CPU_SECOND, ' s'),
        ],
        ['The same with `--out`', figure(results.hourWithOut, 0, 's'), ''],
        ['Wall time, one clip', figure(results.oneClip, 0, 'ms'), ''],
        [`Peak memory, ${clips.length} clips end to end`, await memory(at('clips.wav')), ''],
        ['Peak memory, one hour', await memory(at('hour.wav')), ''],
      ],
    ),
    markdownTable(
      [
        `Published log-mel of ${(samples.length / PUBLISHED_MEL.rateHz).toFixed(0)} s, one thread`,
        'CPU time',
        'Target',
      ],
      [
        ['librosa', figure(results.librosa, 2, 'ms'), ''],
        [
          `Lapwing, ${ratio.toFixed(2)}x as fast and within ${worstDb.toFixed(4)} dB`,
          figure(results.mel, 2, 'ms'),
          outcome(ratio, TARGET_RATIO, 'x'),
        ],
      ],
    ),
  ].join('\n\n');
}
