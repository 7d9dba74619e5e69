// Scores every recipe of the camera detector on the held-out Halmstad thermal clips, as a Markdown table.
// Usage: npx tsx bench/ablation.ts HALMSTAD_FOLDER
import { RECIPES } from '../dist/camera/recipes.js';
import { percent } from '../dist/lab/evaluation/tables.js';
import { evaluateCamera, loadDataset } from '../dist/lab/index.js';

const folder = process.argv[2];
if (!folder) throw new Error('name the Halmstad folder');
const heldOut = (await loadDataset(folder)).filter(({ split }) => split !== 'train');

console.log('| Recipe | Precision | Recall | F1 | AP50 | New scenes: F1 | New scenes: drone F1 | False incidents |');
console.log('|---|---|---|---|---|---|---|---|');
for (const recipe of Object.keys(RECIPES)) {
  const { splits } = await evaluateCamera(heldOut, { recipe });
  const [test, fresh] = ['test', 'test-new-scene'].map((name) => splits.find(({ split }) => split === name)?.scores);
  const { precision, recall, f1, ap50 } = test?.overall ?? {};
  const shares = [precision, recall, f1, ap50, fresh?.overall.f1, fresh?.byClass.drone.f1];
  const falseAlarms = splits.flatMap(({ scores }) => scores.incidents?.falseAlarms ?? []);
  console.log(`| \`${recipe}\` | ${shares.map((share) => percent(share)).join(' | ')} | ${falseAlarms.length} |`);
}
