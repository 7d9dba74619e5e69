// The precision-recall curves behind AP50, as an SVG picture.
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { PALETTE } from '../../outputs/palette.js';
import { html, type Markup } from '../../outputs/report/markup.js';
import type { DetectionScores } from './score.js';
import { LEGEND_LEFT, squarePlot, TOP, xOf, yOf } from './square-plot.js';
import { percent } from './tables.js';

export function precisionPlot(title: string, scores: DetectionScores): string {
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
  const marks = html`${curves}
<circle cx="${LEGEND_LEFT + 11}" cy="${noteY - 4}" r="5" fill="white" stroke="#222"/>
<text x="${LEGEND_LEFT + 30}" y="${noteY}">at a score of ${scores.minScore}</text>`;
  return squarePlot(`${title}: precision and recall at IoU 0.5`, 'Recall', 'Precision', marks);
}
