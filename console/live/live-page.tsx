import type { VNode } from 'preact';
import { RecentIncidents } from '../incidents/recent-incidents.js';
import { Card } from '../parts/card.js';
import { LivePlan } from '../plan/live-plan.js';
import { link } from '../shell/route.js';
import { useSources } from '../station/sources.js';
import { Wall } from './wall.js';

export function LivePage(): VNode {
  const sources = useSources();
  return (
    <div class="with-side">
      <h1 class="unseen">Live</h1>
      {sources.length === 0 ? <p class="card empty">No source to show.</p> : <Wall sources={sources} />}
      <div class="stack">
        {sources.some(({ position }) => position) && (
          <Card title="Plan" aside={<a href={link('plan')}>Enlarge</a>}>
            <LivePlan />
          </Card>
        )}
        <RecentIncidents />
      </div>
    </div>
  );
}
