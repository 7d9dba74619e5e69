import type { VNode } from 'preact';
import type { IncidentList as Page } from '../../src/station/http/wire.js';
import { Card } from '../parts/card.js';
import { Failure } from '../parts/failure.js';
import { link } from '../shell/route.js';
import { useIncidentChanges } from '../station/use-incident-changes.js';
import { useReply } from '../station/use-reply.js';
import { IncidentList } from './incident-list.js';

export function RecentIncidents(): VNode {
  const { reply, error } = useReply<Page>('/api/incidents?limit=4', useIncidentChanges());
  return (
    <Card title="Latest incidents" aside={<a href={link('incidents')}>See all</a>}>
      <Failure error={error} />
      {reply?.incidents.length === 0 && <p class="empty">None has been recorded.</p>}
      <IncidentList incidents={reply?.incidents ?? []} />
    </Card>
  );
}
