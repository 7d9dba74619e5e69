import type { VNode } from 'preact';
import { RecentIncidents } from '../incidents/recent-incidents.js';
import { Card } from '../parts/card.js';
import { LivePlan } from '../plan/live-plan.js';
import { link } from '../shell/route.js';
import { useSources } from '../station/sources.js';
import './live.css';
import { Tile } from './tile.js';

const MOST_COLUMNS = 6;

export function LivePage(): VNode {
  const sources = useSources();
  const columns = Math.min(MOST_COLUMNS, Math.ceil(Math.sqrt(sources.length)));
  const style = { '--columns': columns, '--rows': Math.ceil(sources.length / columns) };
  return (
    <div class="with-side">
      <h1 class="unseen">Live</h1>
      {sources.length === 0 ? (
        <p class="card empty">No source to show.</p>
      ) : (
        <div class="wall" style={style} data-crowded={columns > 3}>
          {sources.map((source) => (
            <Tile key={source.name} source={source} />
          ))}
        </div>
      )}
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
