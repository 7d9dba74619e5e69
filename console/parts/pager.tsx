import type { VNode } from 'preact';
import { go, type Route } from '../shell/route.js';
import { Icon } from './icon.js';

/** The address holds the cursors that led to this page, so that Back and a reload keep the place. */
const cursorsOf = ({ query }: Route): string[] => query.pages?.split(' ') ?? [];
export const cursorOf = (route: Route): string | undefined => cursorsOf(route).at(-1);

export function Pager({ route, next }: { readonly route: Route; readonly next: string | null }): VNode | null {
  const cursors = cursorsOf(route);
  if (cursors.length === 0 && next === null) return null;
  const turnTo = (pages: readonly string[]): void => go(route.page, { ...route.query, pages: pages.join(' ') });
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" disabled={cursors.length === 0} onClick={(): void => turnTo(cursors.slice(0, -1))}>
        <Icon name="back" />
        Newer
      </button>
      <span>Page {cursors.length + 1}</span>
      <button type="button" disabled={next === null} onClick={(): void => turnTo([...cursors, next!])}>
        Older
        <Icon name="forward" />
      </button>
    </nav>
  );
}
