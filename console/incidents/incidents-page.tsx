import type { VNode } from 'preact';
import type { IncidentList as Page } from '../../src/station/http/wire.js';
import { Failure } from '../parts/failure.js';
import { Icon } from '../parts/icon.js';
import { cursorOf, Pager } from '../parts/pager.js';
import { useAction } from '../parts/use-action.js';
import type { Route } from '../shell/route.js';
import { ask, withQuery } from '../station/api.js';
import { useIncidentChanges } from '../station/use-incident-changes.js';
import { useReply } from '../station/use-reply.js';
import { Filters, filterOf } from './filters.js';
import { IncidentList } from './incident-list.js';

const PAGE_LENGTH = 25;

export function IncidentsPage({ route }: { readonly route: Route }): VNode {
  const filter = filterOf(route);
  const path = withQuery('/api/incidents', { ...filter, limit: PAGE_LENGTH, cursor: cursorOf(route) });
  const { reply, error } = useReply<Page>(path, useIncidentChanges());
  const dataset = useAction();
  return (
    <div class="stack narrow">
      <div class="page-head">
        <h1>Incidents</h1>
        <div class="row">
          <a class="button" href={withQuery('/api/incidents.csv', filter)} download>
            <Icon name="download" />
            Export CSV
          </a>
          <button type="button" disabled={dataset.isBusy} onClick={(): void => dataset.run(downloadDataset)}>
            <Icon name="download" />
            {dataset.isBusy ? 'Exporting…' : 'Export dataset'}
          </button>
        </div>
      </div>
      <Failure error={dataset.error} />
      <Filters route={route} />
      <Failure error={error} />
      {reply && (
        <>
          <section class="card" aria-label="Incidents">
            {reply.incidents.length === 0 && (
              <p class="empty">
                {Object.keys(route.query).length > 0 ? 'No incident matches.' : 'None has been recorded.'}
              </p>
            )}
            <IncidentList incidents={reply.incidents} />
          </section>
          <Pager route={route} next={reply.next} />
        </>
      )}
    </div>
  );
}

/** A plain link would not show why the station has no dataset to give. */
async function downloadDataset(): Promise<void> {
  const href = URL.createObjectURL(await (await ask('/api/dataset')).blob());
  Object.assign(document.createElement('a'), { href, download: 'lapwing-dataset.tar' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
