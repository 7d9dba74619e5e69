// One channel's waterfall over its persistence spectrum, on one frequency axis.
import { quantile } from '../../core/numbers.js';
import type { RadioSpectrum } from '../../core/radio.js';
import type { Colour } from '../palette.js';
import { HEAT } from '../palette.js';
import type { RadioFindings } from '../radio-findings.js';
import { burstMarks, sampleSpanOf } from './burst-marks.js';
import { levelPicture } from './level-picture.js';
import { html, type Markup } from './markup.js';
import { type Clock, shortTime } from './wording.js';

/** `share` runs from the left, or from the top. */
interface Tick {
  readonly share: number;
  readonly label: string;
}

/** Grey, so that colour can tell the kinds of burst. */
const GREYS: readonly Colour[] = [
  [10, 10, 10],
  [200, 200, 200],
];
const WATERFALL_RANGE_DB = { least: 12, most: 60 };
const PERSISTENCE_MARGIN_DB = 4;
const MOST_TICKS = 5;

export async function channelPlots(spectrum: RadioSpectrum, radio: RadioFindings, clock: Clock): Promise<Markup> {
  const { channel, rateHz, centreHz, samplesPerRow } = spectrum;
  const bursts = radio.bursts.filter((burst) => burst.channel === channel);
  const [lowMHz, highMHz] = [((centreHz ?? 0) - rateHz / 2) / 1e6, ((centreHz ?? 0) + rateHz / 2) / 1e6];
  const frequencies = ticksBetween(lowMHz, highMHz, String).map(
    ({ share, label }) => html`<span style="left:${percentOf(share)}">${label}</span>`,
  );
  const frequencyAxis = html`<span class="unit">MHz</span><div class="across">${frequencies}</div>`;
  const timeAt = (storedSeconds: number): number => {
    const capture = radio.captures.findLast(({ firstSample }) => firstSample <= storedSeconds * rateHz)!;
    return capture.timeSeconds + storedSeconds - capture.firstSample / rateHz;
  };
  const times = ticksBetween(0, sampleSpanOf(spectrum) / rateHz, (seconds) => clock(timeAt(seconds)));
  const waterfall = await waterfallOf(spectrum);
  const persistence = await persistenceOf(spectrum);
  const notes = [
    `Time runs down. Each row is the mean of ${shortTime(samplesPerRow / rateHz)}, from black at ${waterfall.lowDb} dB to light grey at ${waterfall.highDb} dB.`,
    radio.captures.length > 1 && ' Gaps between captures take no room.',
    centreHz === undefined && " Frequencies count from the receiver's tuning, which is unknown or changed.",
  ];
  return html`<h3>${radio.iq.channels > 1 ? `Channel ${channel}: waterfall` : 'Waterfall'}</h3>
<div class="plot">${sideAxis(times)}<div class="waterfall"><img alt="Waterfall" src="${waterfall.url}">${burstMarks(bursts, spectrum)}</div>${frequencyAxis}</div>
<p class="muted">${notes}</p>
<h3>${radio.iq.channels > 1 ? `Channel ${channel}: persistence` : 'Persistence'} spectrum</h3>
<div class="plot">${sideAxis(persistence.ticks)}<div class="persistence"><img alt="Persistence spectrum" src="${persistence.url}"></div>${frequencyAxis}</div>
<p class="muted">Brighter is more often at that level. Noise draws a band, and bursts draw shapes above it. Levels are spectral density, with full-scale noise at 0 dB.</p>\n`;
}

async function waterfallOf(spectrum: RadioSpectrum): Promise<{ url: string; lowDb: number; highDb: number }> {
  const { waterfallDb, binCount } = spectrum;
  const levels = waterfallDb.filter(Number.isFinite);
  const [quietDb, loudDb] = [quantile(levels, 0.1), quantile(levels, 0.999)];
  const highDb = Math.round(Math.max(loudDb, quietDb + WATERFALL_RANGE_DB.least));
  const lowDb = Math.round(Math.max(quietDb - 1, highDb - WATERFALL_RANGE_DB.most));
  const shares = waterfallDb.map((level) => (level - lowDb) / (highDb - lowDb));
  return { url: await levelPicture(shares, binCount, GREYS), lowDb, highDb };
}

/** Cut to the levels that occur. Counts are on a log scale, since bursts are rare beside the noise. */
async function persistenceOf(spectrum: RadioSpectrum): Promise<{ url: string; ticks: Tick[] }> {
  const { persistence, binCount, lowestDb } = spectrum;
  const levelOf = (index: number): number => Math.floor(Math.max(0, index) / binCount);
  const bottom = levelOf(persistence.findIndex(Boolean)) - PERSISTENCE_MARGIN_DB;
  const top = levelOf(persistence.findLastIndex(Boolean)) + 1 + PERSISTENCE_MARGIN_DB;
  const most = persistence.reduce((highest, count) => Math.max(highest, count), 1);
  const shares = Float32Array.from({ length: (top - bottom) * binCount }, (_, at) => {
    const count = persistence[(top - 1 - levelOf(at)) * binCount + (at % binCount)] ?? 0;
    return count && 0.15 + (0.85 * Math.log(count)) / Math.log(most + 1);
  });
  const ticks = ticksBetween(lowestDb + bottom, lowestDb + top, (level) => `${level} dB`);
  return {
    url: await levelPicture(shares, binCount, HEAT),
    ticks: ticks.map(({ share, label }) => ({ share: 1 - share, label })),
  };
}

/** At multiples of 1, 2 or 5 times a power of ten. */
function ticksBetween(low: number, high: number, labelOf: (value: number) => string): Tick[] {
  const decade = 10 ** Math.floor(Math.log10((high - low) / MOST_TICKS));
  const step = decade * [1, 2, 5, 10].find((factor) => (high - low) / (factor * decade) <= MOST_TICKS)!;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, place) => {
    const value = Number(((first + place) * step).toPrecision(12));
    return { share: (value - low) / (high - low), label: labelOf(value) };
  });
}

function sideAxis(ticks: readonly Tick[]): Markup {
  return html`<div class="down">${ticks.map(({ share, label }) => html`<span style="top:${percentOf(share)}">${label}</span>`)}</div>`;
}

function percentOf(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}
