import type { VNode } from 'preact';
import { isCamera } from '../../src/core/evidence.js';
import type { IncidentRecord } from '../../src/station/http/wire.js';
import { Icon } from '../parts/icon.js';
import { clockTime, day, duration } from '../parts/times.js';
import { incidentLink } from '../shell/route.js';
import { IncidentBadges } from './incident-badges.js';
import './incidents.css';

export function IncidentList({ incidents }: { readonly incidents: readonly IncidentRecord[] }): VNode {
  return (
    <ol class="incident-list">
      {incidents.map((incident) => (
        <li key={incident.id}>
          <IncidentRow incident={incident} />
        </li>
      ))}
    </ol>
  );
}

function IncidentRow({ incident }: { readonly incident: IncidentRecord }): VNode {
  const { id, alerted, start, lastSeen, score, sensors, reasons, media } = incident;
  const snapshots = media.filter(({ kind }) => kind === 'snapshot');
  // A camera's first snapshot may be from before it had the drone in view.
  const snapshot = snapshots.findLast(({ sensor }) => isCamera(sensor)) ?? snapshots[0];
  return (
    <a href={incidentLink(id)}>
      <span class="thumbnail">
        {snapshot ? <img src={snapshot.url} alt="" loading="lazy" /> : <Icon name={sensors[0] ?? 'incidents'} />}
      </span>
      <span class="when">
        <strong>{clockTime(alerted)}</strong> <span class="muted">{day(alerted)}</span>
      </span>
      <span class="why">
        {reasons[0]}
        {reasons.length > 1 && `, and ${reasons.length - 1} more`}
      </span>
      <span class="figures muted">
        {duration(lastSeen - start)} · score {score.toFixed(2)}
      </span>
      <IncidentBadges incident={incident} />
    </a>
  );
}
