import { RADIO_TASKS, type RadioTask } from '../../datasets/radio.js';
import { type ConfusionMatrix, emptyConfusion } from '../../evaluation/confusion.js';
import { type Interval, resampledIntervals } from '../../evaluation/intervals.js';
import { meanOfKnown, ratesOf, share } from '../../evaluation/rates.js';
import { confusionTable, percent, table } from '../../evaluation/tables.js';

export interface Verdict {
  readonly name: string;
  readonly code: string;
  readonly truth: string;
  readonly answer: string;
  readonly pictureAnswers: readonly string[];
}

export interface Agreement {
  readonly cases: number;
  readonly accuracy: number | undefined;
  /** The mean over the classes that occur, as label or as answer. */
  readonly f1: number | undefined;
}

export interface TaskScores {
  readonly task: RadioTask;
  /** One answer for each DroneRF file pair or DroneRFa file. */
  readonly byRecording: Agreement & { readonly accuracyInterval: Interval | undefined };
  readonly byPicture: Agreement;
  readonly byCode: Readonly<Record<string, Omit<Agreement, 'f1'>>>;
  /** Of recordings. */
  readonly confusion: ConfusionMatrix;
  readonly verdicts: readonly Verdict[];
}

const RESAMPLES = 1000;

function agreementOf(task: RadioTask, cases: readonly Pick<Verdict, 'truth' | 'answer'>[]): Agreement {
  const right = cases.filter(({ truth, answer }) => truth === answer);
  const f1s = RADIO_TASKS[task].map((name) => {
    const hits = right.filter(({ truth }) => truth === name).length;
    const falseAlarms = cases.filter(({ answer }) => answer === name).length - hits;
    return ratesOf([{ hits, falseAlarms, misses: cases.filter(({ truth }) => truth === name).length - hits }]).f1;
  });
  return { cases: cases.length, accuracy: share(right.length, cases.length), f1: meanOfKnown(f1s) };
}

export function scoreTask(task: RadioTask, verdicts: readonly Verdict[]): TaskScores {
  const confusion = emptyConfusion<string, string>(RADIO_TASKS[task], RADIO_TASKS[task]);
  for (const { truth, answer } of verdicts) confusion[truth]![answer]!++;
  const intervals = resampledIntervals(verdicts, RESAMPLES, (drawn) => ({
    accuracy: agreementOf(task, drawn).accuracy,
  }));
  const ofCode = (wanted: string): Omit<Agreement, 'f1'> => {
    const { cases, accuracy } = agreementOf(
      task,
      verdicts.filter(({ code }) => code === wanted),
    );
    return { cases, accuracy };
  };
  const pictures = verdicts.flatMap(({ truth, pictureAnswers }) => pictureAnswers.map((answer) => ({ truth, answer })));
  return {
    task,
    byRecording: { ...agreementOf(task, verdicts), accuracyInterval: intervals.accuracy },
    byPicture: agreementOf(task, pictures),
    byCode: Object.fromEntries([...new Set(verdicts.map(({ code }) => code))].map((code) => [code, ofCode(code)])),
    confusion,
    verdicts,
  };
}

export function describeTask({ task, byRecording, byPicture, byCode, confusion }: TaskScores): string {
  const codes = Object.entries(byCode).sort(([a], [b]) => a.localeCompare(b));
  return [
    `== ${task} (${RADIO_TASKS[task].length} classes) ==`,
    table([
      ['', 'Cases', 'Accuracy %', 'F1 %'],
      [
        'By recording',
        `${byRecording.cases}`,
        percent(byRecording.accuracy, byRecording.accuracyInterval),
        percent(byRecording.f1),
      ],
      ['By picture', `${byPicture.cases}`, percent(byPicture.accuracy), percent(byPicture.f1)],
      ...codes.map(([code, { cases, accuracy }]) => [`Code ${code}`, `${cases}`, percent(accuracy), '']),
    ]),
    confusionTable(confusion),
  ].join('\n\n');
}
