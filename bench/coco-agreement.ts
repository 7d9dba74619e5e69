// Checks Lapwing's average precision against pycocotools, which the Python in $PYTHON must have.
//
//   npx tsx bench/coco-agreement.ts        on seeded random cases
//   npx tsx bench/coco-agreement.ts DIR    on what `lapwing evaluate --out DIR` wrote
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toCoco } from '../src/lab/evaluation/coco-export.js';
import { type DetectionScores, type Figures, scoreDetections } from '../src/lab/evaluation/score.js';
import { randomCase } from '../test/lab/evaluation/random-case.js';

const CASES = 200;
const TOLERANCE = 1e-9;
const FIGURES = '.figures.json';

function writeRandomCases(folder: string): void {
  for (let seed = 1; seed <= CASES; seed++) {
    const recordings = randomCase(seed);
    const { labels, detections } = toCoco(recordings);
    writeFileSync(join(folder, `${seed}.scored-labels.json`), JSON.stringify(labels));
    writeFileSync(join(folder, `${seed}.scored-detections.json`), JSON.stringify(detections));
    writeFileSync(join(folder, `${seed}${FIGURES}`), JSON.stringify(scoreDetections(recordings)));
  }
}

/** Between every pair of figures. It is infinite where only one side has a value. */
function differences(folder: string): number[] {
  const stems = readdirSync(folder)
    .filter((name) => name.endsWith(FIGURES))
    .map((name) => join(folder, name.slice(0, -FIGURES.length)));
  if (stems.length === 0) throw new Error(`${folder} holds no *${FIGURES}`);
  const files = stems.flatMap((stem) => [`${stem}.scored-labels.json`, `${stem}.scored-detections.json`]);
  const script = join(import.meta.dirname, 'coco-reference.py');
  const lines = execFileSync(process.env.PYTHON ?? 'python3', [script, ...files], { encoding: 'utf8' }).split('\n');
  return stems.flatMap((stem, place) => {
    const theirs = JSON.parse(lines[place]!);
    const { overall, classesIgnored, byClass }: DetectionScores = JSON.parse(readFileSync(stem + FIGURES, 'utf8'));
    return Object.entries<Figures>({ overall, classesIgnored, ...byClass }).flatMap(([part, ours]) =>
      (['ap50', 'ap50to95'] as const).map((figure) => {
        const [a, b] = [ours[figure] ?? Infinity, theirs[part][figure] ?? Infinity];
        const difference = a === b ? 0 : Math.abs(a - b);
        if (difference > TOLERANCE) console.log(`${stem}: ${part} ${figure} is ${a}; pycocotools gives ${b}`);
        return difference;
      }),
    );
  });
}

const scratch = mkdtempSync(join(tmpdir(), 'lapwing-coco-'));
try {
  const folder = process.argv[2] ?? scratch;
  if (folder === scratch) writeRandomCases(scratch);
  const all = differences(folder);
  console.log(`${all.length} figures compared; the largest difference is ${Math.max(...all).toExponential(1)}.`);
  if (!all.every((difference) => difference <= TOLERANCE)) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}
