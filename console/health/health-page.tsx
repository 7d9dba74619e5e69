import type { VNode } from 'preact';
import type { Route } from '../shell/route.js';
import './health.css';
import { HealthLog } from './health-log.js';
import { SourceTable } from './source-table.js';

export function HealthPage({ route }: { readonly route: Route }): VNode {
  return (
    <div class="stack narrow">
      <h1 class="page-head">Health</h1>
      <SourceTable />
      <HealthLog route={route} />
    </div>
  );
}
