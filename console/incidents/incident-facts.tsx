import type { VNode } from 'preact';
import type { IncidentRecord } from '../../src/station/http/wire.js';
import { Card } from '../parts/card.js';
import { clockTime, duration } from '../parts/times.js';

export function IncidentFacts({ incident }: { readonly incident: IncidentRecord }): VNode {
  const { reasons, score, start, alerted, lastSeen, late } = incident;
  return (
    <Card title="Why" aside={<span class="muted">Score {score.toFixed(2)}</span>}>
      <ul class="lines">
        {reasons.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
        <li>
          <dl class="facts">
            <dt>First sensed</dt>
            <dd>{clockTime(start)}</dd>
            <dt>Alerted</dt>
            <dd>
              {clockTime(alerted)}
              {late && ', but word of it came too late for an alarm'}
            </dd>
            <dt>Last sensed</dt>
            <dd>
              {clockTime(lastSeen)}, after {duration(lastSeen - start)}
            </dd>
          </dl>
        </li>
      </ul>
    </Card>
  );
}
