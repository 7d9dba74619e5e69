// The precision-recall curves behind AP50, as an SVG picture.
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { PALETTE } from '../../outputs/palette.js';
import { html, type Markup } from '../../outputs/report/markup.js';
import type { DetectionScores } from './score.js';
import { percent } from './tables.js';

const [LEFT, TOP, SIDE] = [64, 48, 400];
const LEGEND_LEFT = LEFT + SIDE + 28;
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

const xOf = (recall: number): string => (LEFT + recall * SIDE).toFixed(1);
const yOf = (precision: number): string => (TOP + (1 - precision) * SIDE).toFixed(1);

export function precisionPlot(title: string, scores: DetectionScores): string {
  const grid = TICKS.map(
    (tick) => html`<path d="M${xOf(tick)} ${TOP}v${SIDE}M${LEFT} ${yOf(tick)}h${SIDE}" stroke="#ddd"/>
<text x="${xOf(tick)}" y="${TOP + SIDE + 20}" text-anchor="middle">${tick.toFixed(1)}</text>
<text x="${LEFT - 10}" y="${yOf(tick)}" dy="4" text-anchor="end">${tick.toFixed(1)}</text>`,
  );
  const classes = CAMERA_CLASSES.filter((name) => scores.precisionCurves[name]);
  const curves = classes.map((name, place): Markup => {
    const curve = scores.precisionCurves[name]!;
    const points = curve.map((precision, step) => `${xOf(step / (curve.length - 1))},${yOf(precision)}`);
    const { precision, recall, ap50 } = scores.byClass[name];
    const colour = `rgb(${PALETTE[name].join()})`;
    const y = TOP + 12 + 24 * place;
    return html`<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2.5"/>
${precision !== undefined && html`<circle cx="${xOf(recall!)}" cy="${yOf(precision)}" r="5" fill="${colour}" stroke="#222"/>`}
<path d="M${LEGEND_LEFT} ${y - 4}h22" stroke="${colour}" stroke-width="4"/>
<text x="${LEGEND_LEFT + 30}" y="${y}">${name}, AP50 ${percent(ap50)}</text>`;
  });
  const noteY = TOP + 20 + 24 * classes.length;
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="700" height="504" viewBox="0 0 700 504" font-family="sans-serif" font-size="13" fill="#222">
<rect width="700" height="504" fill="white"/>
<text x="${LEFT}" y="28" font-size="15" font-weight="bold">${title}: precision and recall at IoU 0.5</text>
${grid}
${curves}
<circle cx="${LEGEND_LEFT + 11}" cy="${noteY - 4}" r="5" fill="white" stroke="#222"/>
<text x="${LEGEND_LEFT + 30}" y="${noteY}">at a score of ${scores.minScore}</text>
<text x="${xOf(0.5)}" y="${TOP + SIDE + 44}" text-anchor="middle">Recall</text>
<text transform="translate(20 ${yOf(0.5)}) rotate(-90)" text-anchor="middle">Precision</text>
</svg>
`.text;
}
