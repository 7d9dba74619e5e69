import type { VNode } from 'preact';
import type { IncidentDetail, IncidentList } from '../../src/station/http/wire.js';
import { Card } from '../parts/card.js';
import { Failure } from '../parts/failure.js';
import { Icon } from '../parts/icon.js';
import { dayAndTime } from '../parts/times.js';
import { Plan } from '../plan/plan.js';
import { Whereabouts } from '../plan/whereabouts.js';
import { incidentLink, link } from '../shell/route.js';
import { incidentPath, withQuery } from '../station/api.js';
import { useIncidentChanges } from '../station/use-incident-changes.js';
import { useReply } from '../station/use-reply.js';
import { Evidence } from './evidence.js';
import { IncidentBadges } from './incident-badges.js';
import { IncidentFacts } from './incident-facts.js';
import { Review } from './review.js';

export function IncidentPage({ id }: { readonly id: string }): VNode {
  const { reply: incident, error } = useReply<IncidentDetail>(incidentPath(id), useIncidentChanges(id));
  if (!incident) return <Failure error={error} />;
  return (
    <div class="stack">
      <div class="page-head">
        <a class="button icon-button" href={link('incidents')} aria-label="All incidents">
          <Icon name="back" />
        </a>
        <h1>{dayAndTime(incident.alerted)}</h1>
        <IncidentBadges incident={incident} />
        <div class="row">
          <NextUnmarked beforeSeconds={incident.start} id={id} />
        </div>
      </div>
      <Failure error={error} />
      <div class="with-side">
        <Evidence incident={incident} />
        <div class="stack">
          <Review incident={incident} />
          <IncidentFacts incident={incident} />
          <Card title="Where">
            {incident.bearings.some(({ from }) => from) && <Plan incidents={[incident]} isPast />}
            <Whereabouts incident={incident} />
          </Card>
        </div>
      </div>
    </div>
  );
}

function NextUnmarked({ beforeSeconds, id }: { readonly beforeSeconds: number; readonly id: string }): VNode | null {
  // A record's start is rounded, so this incident itself may lie before it.
  const { reply } = useReply<IncidentList>(withQuery('/api/incidents', { to: beforeSeconds, mark: 'none', limit: 2 }));
  const next = reply?.incidents.find((incident) => incident.id !== id);
  if (!next) return null;
  return (
    <a class="button" href={incidentLink(next.id)}>
      Next unmarked
      <Icon name="forward" />
    </a>
  );
}
