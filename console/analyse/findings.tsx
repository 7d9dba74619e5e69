import type { VNode } from 'preact';
import { verdictOf } from '../../src/outputs/report/verdict.js';
import { clockSpan } from '../../src/outputs/report/wording.js';
import type { Analysis } from '../../src/station/http/wire.js';
import { Shape } from '../parts/shape.js';
import { SENSOR_NAMES } from '../station/sources.js';

export function Findings({ analysis }: { readonly analysis: Analysis }): VNode {
  const { incidents, health, notes, report } = analysis;
  const { tone, headline, detail } = verdictOf(incidents.length, health.length);
  const state = tone === 'fault' ? 'blind' : tone;
  return (
    <>
      <div class={`verdict ${state}`}>
        <Shape of={state} />
        <p>
          <strong>{headline}</strong> {detail}
        </p>
        <a class="button primary" href={report} target="_blank" rel="noopener">
          Open the report
        </a>
      </div>
      <ul class="lines findings">
        {incidents.map(({ start, end, score, reasons }) => (
          <li key={start}>
            <strong>{clockSpan({ startSeconds: start, endSeconds: end })}</strong> Score {score.toFixed(2)}:{' '}
            {reasons.join('; ')}
          </li>
        ))}
        {health.map(({ start, end, sensor, problem }) => (
          <li key={`${sensor} ${problem} ${start}`}>
            <strong>{clockSpan({ startSeconds: start, endSeconds: end })}</strong> {SENSOR_NAMES[sensor]}: {problem}
          </li>
        ))}
        {notes.map((note) => (
          <li key={note} class="muted">
            {note}
          </li>
        ))}
      </ul>
    </>
  );
}
