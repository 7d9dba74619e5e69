import type { VNode } from 'preact';
import type { HealthLog as Page } from '../../src/station/http/wire.js';
import { Card } from '../parts/card.js';
import { Choice } from '../parts/choice.js';
import { Failure } from '../parts/failure.js';
import { cursorOf, Pager } from '../parts/pager.js';
import { StatusBadge } from '../parts/status-badge.js';
import { dayAndTime } from '../parts/times.js';
import { go, type Route } from '../shell/route.js';
import { withQuery } from '../station/api.js';
import { useSources } from '../station/sources.js';
import { useReply } from '../station/use-reply.js';

const PAGE_LENGTH = 25;

export function HealthLog({ route }: { readonly route: Route }): VNode {
  const sources = useSources();
  const { source = '' } = route.query;
  const path = withQuery('/api/health-log', { source, limit: PAGE_LENGTH, cursor: cursorOf(route) });
  const { reply, error } = useReply<Page>(path, sources.map(({ status, problem }) => `${status} ${problem}`).join());
  const options = [['', 'Any'] as const, ...sources.map(({ name }) => [name, name] as const)];
  const filter = (
    <Choice label="Source" value={source} options={options} onChange={(name): void => go('health', { source: name })} />
  );
  return (
    <>
      <Card title="History" aside={filter}>
        <Failure error={error} />
        {reply?.changes.length === 0 && <p class="empty">No change has been recorded.</p>}
        <ol class="lines health-log">
          {reply?.changes.map((change, index) => (
            <li key={index}>
              <span class="muted">{dayAndTime(change.time)}</span>
              <strong>{change.source}</strong>
              <span>
                <StatusBadge status={change.status} /> {change.problem}
              </span>
            </li>
          ))}
        </ol>
      </Card>
      {reply && <Pager route={route} next={reply.next} />}
    </>
  );
}
