import { InputError } from '../../../core/errors.js';
import { softmax, sum } from '../../../core/numbers.js';
import type { Model } from '../../../nn/model.js';
import { requireKind } from '../../../nn/suitability.js';
import { type LabelledRadio, RADIO_TASKS, type RadioTask } from '../../datasets/radio.js';
import { type DrawingOptions, drawAll } from './draw-all.js';
import { MODEL_KIND, radioRecipe } from './recipe.js';
import { scoreTask, type TaskScores, type Verdict } from './scores.js';

export interface PublishedRadioEvaluation {
  /** Those of the model's tasks that the recordings have labels for. */
  readonly tasks: readonly TaskScores[];
  /** The names of recordings that the model was trained on. */
  readonly leftOut: readonly string[];
}

const likeliest = (task: RadioTask, chances: readonly number[]): string =>
  RADIO_TASKS[task][chances.indexOf(Math.max(...chances))]!;

/** A recording's answer is the class with the highest mean probability over its pictures. */
function verdictOf(task: RadioTask, { name, code, labels }: LabelledRadio, logits: Float32Array): Verdict[] {
  const [truth, classes] = [labels[task], RADIO_TASKS[task]];
  if (truth === undefined) return [];
  const chances = Array.from({ length: logits.length / classes.length }, (_, picture) =>
    softmax([...logits.subarray(picture * classes.length, (picture + 1) * classes.length)]),
  );
  const totals = classes.map((_, place) => sum(chances.map((each) => each[place]!)));
  return [
    {
      name,
      code,
      truth,
      answer: likeliest(task, totals),
      pictureAnswers: chances.map((each) => likeliest(task, each)),
    },
  ];
}

/** `source` names the model in messages. The recordings may be of another dataset than it was trained on. */
export async function evaluatePublishedRadio(
  recordings: readonly LabelledRadio[],
  model: Model,
  { source = 'the model', ...options }: DrawingOptions & { readonly source?: string } = {},
): Promise<PublishedRadioEvaluation> {
  requireKind(model.metadata, source, [MODEL_KIND], 'the published radio recipe');
  const { preprocessing, trainedOn } = model.metadata;
  const recipe = radioRecipe(preprocessing, source);
  const tasks = recipe.tasks.filter((task) => recordings.some(({ labels }) => labels[task]));
  if (tasks.length === 0)
    throw new InputError(`${source}: the recordings have no labels for ${recipe.tasks.join(' or ')}`);
  const drawn = await drawAll(
    recordings,
    recipe,
    options,
    trainedOn.map(({ sha256 }) => sha256),
  );
  const leftOut = drawn.filter(({ pictures }) => pictures.length === 0).map(({ recording }) => recording.name);
  if (leftOut.length === drawn.length) {
    throw new InputError(`nothing is left to evaluate: the model was trained on all ${drawn.length} recordings`);
  }
  const verdicts = tasks.map((): Verdict[] => []);
  const session = await model.session(tasks, { threads: options.jobs ?? 1 });
  try {
    for (const [done, { recording, pictures }] of drawn.entries()) {
      options.signal?.throwIfAborted();
      if (pictures.length > 0) {
        const logits = await session.run({
          pictures: new Float32Array(Buffer.concat(pictures)).map((grey) => grey / 255),
        });
        for (const [place, task] of tasks.entries()) verdicts[place]!.push(...verdictOf(task, recording, logits[task]));
      }
      options.onProgress?.({ stage: 'classifying', done: done + 1, total: drawn.length });
    }
  } finally {
    await session.release();
  }
  return { tasks: tasks.map((task, place) => scoreTask(task, verdicts[place]!)), leftOut };
}
