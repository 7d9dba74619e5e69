import type { VNode } from 'preact';
import type { IncidentDetail, MarkRequest } from '../../src/station/http/wire.js';
import { acknowledge } from '../alarm/alerts.js';
import { Card } from '../parts/card.js';
import { Failure } from '../parts/failure.js';
import { Icon } from '../parts/icon.js';
import { dayAndTime } from '../parts/times.js';
import { useAction } from '../parts/use-action.js';
import { incidentPath, send } from '../station/api.js';

export function Review({ incident }: { readonly incident: IncidentDetail }): VNode {
  const { id, mark, acknowledged, actions } = incident;
  const { run, error } = useAction();
  const toggle = (pressed: 'true' | 'false'): void =>
    run(() =>
      send('PUT', `${incidentPath(id)}/mark`, { mark: pressed === mark ? null : pressed } satisfies MarkRequest),
    );
  return (
    <Card title="Review">
      <div class="stack padded">
        <div class="row review">
          <button type="button" aria-pressed={mark === 'true'} onClick={(): void => toggle('true')}>
            <Icon name="check" />
            True alarm
          </button>
          <button type="button" aria-pressed={mark === 'false'} onClick={(): void => toggle('false')}>
            <Icon name="cross" />
            False alarm
          </button>
          {acknowledged === null && mark === null && (
            <button type="button" onClick={(): void => run(() => acknowledge([id]))}>
              Acknowledge only
            </button>
          )}
        </div>
        <Failure error={error} />
        {actions.length > 0 && (
          <ol class="muted actions" aria-label="What operators did">
            {actions.map(({ time, action, who }) => (
              <li key={`${time} ${action}`}>
                {dayAndTime(time)}: {action} by {who}
              </li>
            ))}
          </ol>
        )}
      </div>
    </Card>
  );
}
