// The frame of an SVG plot whose two axes run from 0 to 1, with room for a legend on the right.
import { html, type Markup } from '../../outputs/report/markup.js';

const [LEFT, SIDE] = [64, 400];
export const TOP = 48;
export const LEGEND_LEFT = LEFT + SIDE + 28;
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

export const xOf = (share: number): string => (LEFT + share * SIDE).toFixed(1);
export const yOf = (share: number): string => (TOP + (1 - share) * SIDE).toFixed(1);

export function squarePlot(title: string, xLabel: string, yLabel: string, marks: Markup): string {
  const grid = TICKS.map(
    (tick) => html`<path d="M${xOf(tick)} ${TOP}v${SIDE}M${LEFT} ${yOf(tick)}h${SIDE}" stroke="#ddd"/>
<text x="${xOf(tick)}" y="${TOP + SIDE + 20}" text-anchor="middle">${tick.toFixed(1)}</text>
<text x="${LEFT - 10}" y="${yOf(tick)}" dy="4" text-anchor="end">${tick.toFixed(1)}</text>`,
  );
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="700" height="504" viewBox="0 0 700 504" font-family="sans-serif" font-size="13" fill="#222">
<title>${title}</title>
<rect width="700" height="504" fill="white"/>
<text x="${LEFT}" y="28" font-size="15" font-weight="bold">${title}</text>
${grid}
${marks}
<text x="${xOf(0.5)}" y="${TOP + SIDE + 44}" text-anchor="middle">${xLabel}</text>
<text transform="translate(20 ${yOf(0.5)}) rotate(-90)" text-anchor="middle">${yLabel}</text>
</svg>
`.text;
}
