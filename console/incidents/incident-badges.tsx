import type { VNode } from 'preact';
import type { IncidentRecord } from '../../src/station/http/wire.js';
import { isWaiting } from '../alarm/alerts.js';
import { Icon } from '../parts/icon.js';
import { Shape } from '../parts/shape.js';

export function IncidentBadges({ incident }: { readonly incident: IncidentRecord }): VNode {
  const { state, late, mark } = incident;
  return (
    <span class="row badges">
      {state === 'open' && (
        <span class="badge drone">
          <Shape of="drone" />
          Open
        </span>
      )}
      {late && <span class="badge">Late</span>}
      {mark === null ? (
        <span class={isWaiting(incident) ? 'badge blind' : 'badge'}>
          {isWaiting(incident) ? 'New' : 'Acknowledged'}
        </span>
      ) : (
        <span class="badge">
          <Icon name={mark === 'true' ? 'check' : 'cross'} />
          {mark === 'true' ? 'True alarm' : 'False alarm'}
        </span>
      )}
    </span>
  );
}
