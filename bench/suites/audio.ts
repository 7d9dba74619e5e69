// The published log-mel front end beside librosa's, then acoustic detection on files up to an hour long.
import { join } from 'node:path';
import { PUBLISHED_MEL } from '../../src/acoustic/features.js';
import { LogMel } from '../../src/dsp/log-mel.js';
import { readSamples } from '../../src/lab/acoustic/library.js';
import { loadSounds } from '../../src/lab/datasets/sounds.js';
import { commandOf, everyInterface, type Job, memoryRow, trialOf } from '../detection.js';
import { ffmpeg } from '../measure.js';
import { stageRow, warmTrial } from '../stage.js';
import { rowsOf, type Settings, speedTable } from '../suite.js';

const { rateHz } = PUBLISHED_MEL;
const UNIT = 'ms a second';
const SMALL_SECONDS = { mel: 10, file: 60, long: 360 };
const HOUR_SECONDS = 3600;
const TARGET_SECONDS_PER_CPU_SECOND = 300;

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const { dataFolder, scratchFolder, split, repeats, scales } = settings;
  const clips = loadSounds(join(dataFolder, 'halmstad', 'Audio'), { split });
  const joined = join(scratchFolder, 'clips.wav');
  const concatenation = ['-filter_complex', `concat=n=${clips.length}:v=0:a=1`, '-ac', 2, '-ar', rateHz];
  ffmpeg(...clips.flatMap(({ path }) => ['-i', path]), ...concatenation, joined);
  const jobOf = (seconds: number): Job & { path: string } => {
    const path = join(scratchFolder, `${seconds}.wav`);
    ffmpeg('-stream_loop', -1, '-i', joined, '-af', `atrim=end_sample=${seconds * rateHz}`, path);
    return { label: `${seconds} s`, path, inputs: [path], sensor: 'audio', seconds, divisor: seconds };
  };

  const mel = new LogMel(PUBLISHED_MEL);
  const melRows = [];
  for (const scale of scales) {
    const { label, path, divisor } = jobOf(scale * SMALL_SECONDS.mel);
    const input = await readSamples(path, rateHz);
    const ours = { trial: warmTrial(() => mel.compute(input)), result: mel.compute(input).slice() };
    const peer = { name: "librosa's log-mel", script: 'log_mel.py', args: [] };
    melRows.push(
      await stageRow({ label, unit: UNIT, divisor, input, ...ours, peer, target: { timesAsFast: 2 } }, settings),
    );
  }
  yield speedTable('The published log-mel', melRows);

  const shared = { unit: UNIT, peer: melRows.at(-1)!.peer };
  const jobs = scales.map((scale) => jobOf(scale * SMALL_SECONDS.file));
  const long = jobOf(scales.at(-1)! * SMALL_SECONDS.long);
  const target = long.seconds >= HOUR_SECONDS ? { under: 1000 / TARGET_SECONDS_PER_CPU_SECOND } : undefined;
  yield `The ${clips.length} Halmstad \`${split}\` clips in a loop, as 48 kHz stereo WAV. The peer is a front end alone, with no decoding or network.`;
  yield speedTable('Detection', [
    ...(await everyInterface(jobs, settings, shared)),
    ...(await rowsOf(repeats, { [`${long.label}: command`]: trialOf(long) }, { ...shared, target })),
    await memoryRow(jobs[0]!.label, commandOf(jobs[0]!)),
    await memoryRow(long.label, commandOf(long)),
  ]);
}
