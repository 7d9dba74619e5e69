import type { VNode } from 'preact';
import { counted } from '../../src/outputs/report/wording.js';
import { Icon } from '../parts/icon.js';
import { clockTime } from '../parts/times.js';
import { useAction } from '../parts/use-action.js';
import { incidentLink, link } from '../shell/route.js';
import { type Alert, acknowledge } from './alerts.js';

export function WaitingAlerts({ waiting }: { readonly waiting: readonly Alert[] }): VNode {
  const { run, error } = useAction();
  const { id, alerted, late } = waiting[0]!.incident;
  const isSeveral = waiting.length > 1;
  return (
    <div class="waiting" data-newest={id}>
      <a href={isSeveral ? link('incidents', { acknowledged: 'false', mark: 'none' }) : incidentLink(id)}>
        {isSeveral
          ? `${counted(waiting.length, 'incident')}, the last at ${clockTime(alerted)}`
          : `${late ? 'Late incident' : 'Incident'} at ${clockTime(alerted)}`}
      </a>
      <button type="button" onClick={(): void => run(() => acknowledge(waiting.map(({ incident }) => incident.id)))}>
        <Icon name="check" />
        {isSeveral ? 'Acknowledge all' : 'Acknowledge'}
      </button>
      {error && <p role="alert">Silenced here, but not recorded. {error}</p>}
    </div>
  );
}
