import type { VNode } from 'preact';
import { useOpenIncidents } from '../alarm/sky.js';
import { Card } from '../parts/card.js';
import { clockTime } from '../parts/times.js';
import { incidentLink } from '../shell/route.js';
import { useSources } from '../station/sources.js';
import { Plan } from './plan.js';
import { Whereabouts } from './whereabouts.js';

const KEY = {
  seeing: 'A sensor that is seeing',
  failing: 'A sensor that is not',
  view: "A camera's view. Its range is not known.",
  direction: 'A bearing, with its 95% spread',
  place: 'A position, with its 95% ellipse',
};

export function PlanPage(): VNode {
  const sources = useSources();
  const incidents = useOpenIncidents();
  const unplaced = sources.filter(({ position }) => !position).map(({ name }) => name);
  return (
    <div class="with-side plan-page">
      <h1 class="unseen">Plan</h1>
      <div class="card">
        {unplaced.length < sources.length ? (
          <Plan incidents={incidents} />
        ) : (
          <p class="empty">No source has a position. Give one in the site file, or with --position.</p>
        )}
      </div>
      <div class="stack">
        {incidents.map((incident) => (
          <Card
            key={incident.id}
            title={`Incident at ${clockTime(incident.alerted)}`}
            aside={<a href={incidentLink(incident.id)}>Open</a>}
          >
            <Whereabouts incident={incident} />
          </Card>
        ))}
        {unplaced.length > 0 && (
          <Card title="No position, so not on the plan">
            <p class="padded muted">{unplaced.join(', ')}</p>
          </Card>
        )}
        <Card title="Key">
          <ul class="key padded">
            {Object.entries(KEY).map(([kind, words]) => (
              <li key={kind} class={kind}>
                {words}
              </li>
            ))}
          </ul>
        </Card>
      </div>
    </div>
  );
}
