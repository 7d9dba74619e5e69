import { join } from 'node:path';
import { writeFile } from 'atomically';
import { InputError } from '../core/errors.js';
import { isFolder } from '../lab/datasets/label-files.js';
import { jsonWithNulls, prepareResultFolder } from '../lab/evaluation/result-files.js';
import { evaluateScenarios, evaluateScenes } from '../lab/fusion/evaluate-scenes.js';
import { loadFootage } from '../lab/fusion/footage.js';
import { describeSceneScores, reliabilityPlot } from '../lab/fusion/scene-report.js';
import { explainWriteFailure } from '../outputs/write-failure.js';
import { interruptibly } from './interruption.js';
import { printText } from './progress-line.js';
import type { ScenarioFlags } from './scenarios.js';
import { watched } from './watching.js';

export async function runScenarios(inputs: readonly string[], flags: ScenarioFlags): Promise<void> {
  const { model: modelPath, sensitivity, classes, timelines: count, seed, json, out } = flags;
  const isConstructed = inputs.length > 1 || isFolder(inputs[0]!);
  if (!isConstructed && (classes ?? count ?? seed) !== undefined)
    throw new InputError('--classes, --timelines and --seed are for constructed scenes, not for a manifest');
  if (out !== undefined) await prepareResultFolder(out, [], []);
  const scores = await watched(async (watching) => {
    const options = { ...watching, modelPath, sensitivity };
    if (!isConstructed) return evaluateScenes(inputs[0]!, options);
    return evaluateScenarios(await loadFootage(inputs, 'test', classes), { ...options, count, seed });
  });
  const figures = jsonWithNulls({ type: 'scenarios', constructed: isConstructed, ...scores });
  const origin = isConstructed ? 'Constructed from test recordings and simulated radio.\n\n' : '';
  // So that figures which could not be printed fail the command.
  await interruptibly(async () => (json ? console.log(figures) : printText(origin + describeSceneScores(scores))));
  if (out === undefined) return;
  const files = { 'scenarios.json': figures, 'reliability.svg': reliabilityPlot(scores.reliability) };
  for (const [name, text] of Object.entries(files)) {
    await writeFile(join(out, name), text).catch((error) => {
      throw explainWriteFailure(error, join(out, name));
    });
  }
}
