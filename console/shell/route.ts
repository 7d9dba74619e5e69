// Pages are addressed after the #, so that the station serves one file for all of them.
import { withQuery } from '../station/api.js';
import { Observable } from '../station/observable.js';

export interface Route {
  readonly page: string;
  /** An incident's id or a source's name. */
  readonly item: string | undefined;
  readonly query: Readonly<Record<string, string | undefined>>;
}

export const route = new Observable(currentRoute());
window.addEventListener('hashchange', () => route.set(currentRoute()));

export const link = (page: string, query: Route['query'] = {}): string => withQuery(`#/${page}`, query);
export const incidentLink = (id: string): string => link(`incidents/${encodeURIComponent(id)}`);
export const sourceLink = (name: string): string => link(`live/${encodeURIComponent(name)}`);

export function go(page: string, query?: Route['query']): void {
  location.hash = link(page, query);
}

function currentRoute(): Route {
  const [path = '', query] = location.hash.slice('#/'.length).split('?');
  const [page, item] = path.split('/');
  // Unlike decodeURIComponent, this does not throw on a link that was cut short.
  const decoded = item ? new URLSearchParams(`item=${item}`).get('item')! : undefined;
  return { page: page || 'live', item: decoded, query: Object.fromEntries(new URLSearchParams(query)) };
}
