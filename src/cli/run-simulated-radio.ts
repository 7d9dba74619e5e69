import { InputError } from '../core/errors.js';
import { DRONE_LINKS } from '../core/radio.js';
import { jsonWithNulls } from '../lab/evaluation/result-files.js';
import { table } from '../lab/evaluation/tables.js';
import { evaluateRadio, type RadioEvaluation, TRIAL_SECONDS } from '../lab/radio/evaluate-radio.js';
import { trainRadio } from '../lab/radio/train-radio.js';
import type { TrainingOptions } from '../lab/training.js';
import { counted, sampleRate } from '../outputs/report/wording.js';
import { SHIPPED_RADIO_MODEL } from '../radio/model.js';
import type { EvaluateFlags } from './evaluate.js';
import { refuseCameraOptions } from './evaluation-text.js';
import type { TrainFlags } from './train.js';
import { watched } from './watching.js';

export function simulatedRadioTrainer(flags: TrainFlags): (run: TrainingOptions) => Promise<Uint8Array> {
  const { recipe = 'default', fineTune, scenes, steps, seed, threads } = flags;
  if (recipe !== 'default') {
    throw new InputError('with no dataset the recipe is "default"; the other is: train rf DATASET --recipe published');
  }
  const from = fineTune === true ? SHIPPED_RADIO_MODEL : fineTune;
  console.log('Training on simulated radio.');
  return (run) => trainRadio({ ...run, from, scenes, steps, seed, threads });
}

export async function evaluateOnSimulatedRadio(flags: EvaluateFlags): Promise<void> {
  const { model, seed, snr: snrsDb, trials, droneFreeSeconds, json } = flags;
  refuseCameraOptions(flags, 'radio');
  if ((flags.recipe ?? 'default') !== 'default') throw new InputError('"evaluate rf" measures the default recipe only');
  const result = await watched((watching) =>
    evaluateRadio({ ...watching, model, seed, snrsDb, trials, droneFreeSeconds }),
  );
  console.log(
    json
      ? jsonWithNulls({ type: 'evaluation', sensor: 'rf', simulated: true, ...result })
      : [...describeDetection(result), ...describeFalseIncidents(result)].join('\n\n'),
  );
}

function describeDetection({ detection }: RadioEvaluation): string[] {
  if (detection.length === 0) return [];
  const ratesOf = (link: string): typeof detection => detection.filter(({ kind }) => kind === link);
  const rows = [
    ['Link', ...ratesOf(DRONE_LINKS[0]).map(({ snrDb }) => `${snrDb} dB`)],
    ...DRONE_LINKS.map((link) => [link, ...ratesOf(link).map(({ detected, trials }) => `${detected}/${trials}`)]),
  ];
  return [`Simulated scenes that raised an incident within ${TRIAL_SECONDS} s, by in-band SNR:`, table(rows)];
}

function describeFalseIncidents({ droneFree, falseIncidents }: RadioEvaluation): string[] {
  if (droneFree.every(({ scenes }) => scenes === 0)) return [];
  const rows = droneFree.map(({ rateHz, seconds, scenes }) => [sampleRate(rateHz), seconds.toFixed(1), String(scenes)]);
  return [
    [`${counted(falseIncidents.length, 'incident')} in simulated drone-free signal.`, ...falseIncidents].join('\n  '),
    table([['Rate', 'Seconds', 'Scenes'], ...rows]),
  ];
}
