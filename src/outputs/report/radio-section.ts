import { basename } from 'node:path';
import type { RadioEmitter } from '../../core/evidence.js';
import { RADIO_KINDS, type RadioKind } from '../../core/radio.js';
import type { RadioFindings } from '../radio-findings.js';
import { KIND_COLOURS } from './burst-marks.js';
import { html, type Markup } from './markup.js';
import { section } from './page.js';
import { channelPlots } from './radio-plots.js';
import { type Clock, clockOf, clockSpan, clockTime, counted, nameOf, sampleRate, shortTime } from './wording.js';

const COLUMNS: Readonly<Record<string, (emitter: RadioEmitter, clock: Clock) => string | number | undefined>> = {
  Seen: clockSpan,
  Bursts: ({ burstCount }) => burstCount,
  Each: ({ burstSeconds }) => shortTime(burstSeconds),
  Every: ({ periodSeconds }) => periodSeconds && shortTime(periodSeconds),
  Symbol: ({ symbolSeconds }) => symbolSeconds && shortTime(symbolSeconds),
  SNR: ({ snrDb }) => `${Math.round(snrDb)} dB`,
  Score: ({ score }) => score.toFixed(2),
};

const ROWS_IN_VIEW = 8;

/** The legend's boxes hide their kind, with no script. */
const SWITCHES = RADIO_KINDS.map(
  (kind) => html`.radio:has([value=${kind}]:not(:checked)) [data-kind=${kind}] { display: none }\n`,
);

const STYLE = html`<style>
${SWITCHES}.radio summary { margin-top: .5rem; cursor: pointer }
.radio h3 { margin: 1.25rem 0 .6rem }
.key { display: inline-block; width: .7rem; height: .7rem; margin-right: .35rem; border-radius: .15rem; box-shadow: 0 0 0 1px #0006 }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1rem; margin: .75rem 0 0; padding: 0; list-style: none; font-size: .875rem }
.plot { display: grid; grid-template-columns: 3.9rem minmax(0, 1fr); margin-right: .75rem; color: var(--muted); font-size: .75rem; white-space: nowrap }
.plot > div { position: relative }
.plot img, .plot svg, .plot div span { position: absolute }
.plot img, .plot svg { width: 100%; height: 100% }
.plot path { fill: none; stroke-width: 2; vector-effect: non-scaling-stroke }
.waterfall { height: min(28rem, 95vw) }
.waterfall img { image-rendering: pixelated }
.persistence { height: min(15rem, 50vw) }
.down span { right: 0; padding-right: .5rem; transform: translateY(-50%); background: linear-gradient(currentColor 0 0) right / .3rem 1px no-repeat }
.across { height: 1.6rem }
.across span { padding-top: .35rem; transform: translateX(-50%); background: linear-gradient(currentColor 0 0) top / 1px .3rem no-repeat }
.unit { padding-top: .35rem }
.radio table { width: 100%; margin-top: .6rem; border: 1px solid var(--line); border-collapse: collapse; background: var(--card); font-size: .875rem }
.radio tr { border-top: 1px solid var(--line) }
.radio th, .radio td { padding: .35rem .6rem; text-align: right; white-space: nowrap }
.radio th:first-child { text-align: left; white-space: normal }
.radio tbody th { font-weight: normal }
.radio thead { color: var(--muted) }
@media (max-width: 50rem) {
.radio thead, .radio td:empty { display: none }
.radio tr { display: flex; flex-wrap: wrap; gap: 0 .9rem; padding: .5rem .6rem }
.radio th, .radio td { padding: 0 }
.radio tbody th { width: 100%; font-weight: bold }
.radio td::before { content: attr(data-name) " "; color: var(--muted) }
}
</style>`;

export async function radioSection(radio: RadioFindings): Promise<Markup> {
  const { source, iq, startSeconds, durationSeconds, spectra, bursts, kindNames } = radio;
  const clock = clockOf('rf', durationSeconds);
  const facts = [
    basename(nameOf(source)),
    iq.kind,
    sampleRate(iq.rateHz),
    counted(iq.channels, 'channel'),
    clock(durationSeconds),
  ];
  const notes = [
    startSeconds !== 0 &&
      `Times here count from its first sample, which is at ${clockTime(startSeconds)} on the timeline.`,
    iq.isReal && 'The samples are real, so the lower half of the spectrum mirrors the upper.',
    bursts.length < radio.burstCount &&
      `There are too many bursts to show all: ${bursts.length} are marked and annotated, and close ones share a box.`,
  ];
  const legend = RADIO_KINDS.filter((kind) => bursts.some((burst) => burst.kind === kind)).map(
    (kind) =>
      html`<li><label><input type="checkbox" value="${kind}" style="accent-color:${KIND_COLOURS[kind]}" checked> ${kindNames[kind]}</label></li>`,
  );
  const plots = [];
  for (const spectrum of spectra.filter(({ waterfallDb }) => waterfallDb.length > 0)) {
    plots.push(await channelPlots(spectrum, radio, clock));
  }
  return section(
    'Radio',
    html`${STYLE}<div class="radio"><p class="muted">${facts.join(' · ')}</p>
${notes.map((note) => note && html`<p class="muted">${note}</p>`)}
${emitterTable(radio, clock)}
${legend.length > 0 && html`<ul class="legend" aria-label="Marks">${legend}</ul>`}
${plots.length > 0 ? plots : html`<p>The captures are too short to draw.</p>`}</div>`,
  );
}

function emitterTable({ emitters, emitterCount, iq }: RadioFindings, clock: Clock): Markup {
  if (emitters.length === 0) return html`<p>No emitter was recognised.</p>`;
  const rows = emitters.map((emitter) => {
    const cells = Object.entries(COLUMNS).map(
      ([name, valueFor]) => html`<td data-name="${name}">${valueFor(emitter, clock) ?? ''}</td>`,
    );
    const channel = iq.channels > 1 && ` (channel ${emitter.channel})`;
    return html`<tr><th scope="row">${keyOf(emitter.kind)}${emitter.description}${channel}</th>${cells}</tr>\n`;
  });
  const head = ['Emitter', ...Object.keys(COLUMNS)].map((name) => html`<th>${name}</th>`);
  const tableOf = (some: readonly Markup[]): Markup =>
    html`<table><thead><tr>${head}</tr></thead><tbody>${some}</tbody></table>`;
  const [rest, unlisted] = [rows.slice(ROWS_IN_VIEW), emitterCount - rows.length];
  return html`${tableOf(rows.slice(0, ROWS_IN_VIEW))}
${rest.length > 0 && html`<details><summary>${rest.length} more</summary>${tableOf(rest)}${unlisted > 0 && html`<p class="muted">and ${unlisted} more</p>`}</details>`}`;
}

function keyOf(kind: RadioKind): Markup {
  return html`<span class="key" style="background:${KIND_COLOURS[kind]}"></span>`;
}
