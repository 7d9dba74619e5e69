import type { VNode } from 'preact';
import type { Session } from '../../src/station/http/wire.js';
import { testAlarm } from '../alarm/siren.js';
import { Failure } from '../parts/failure.js';
import { Icon } from '../parts/icon.js';
import { IconButton } from '../parts/icon-button.js';
import { useAction } from '../parts/use-action.js';
import { send } from '../station/api.js';
import { station } from '../station/connection.js';
import { useObserved } from '../station/observable.js';
import { link, route } from './route.js';
import { switchTheme } from './theme.js';

const PAGES = [
  ['live', 'Live'],
  ['incidents', 'Incidents'],
  ['plan', 'Plan'],
  ['health', 'Health'],
  ['analyse', 'Analyse'],
] as const;

export function TopBar({ session }: { readonly session: Session | undefined }): VNode {
  const name = useObserved(station.link).status?.name;
  const current = useObserved(route).page;
  const { run, error } = useAction();
  const logOut = (): void => run(() => send('POST', '/api/logout').then(() => station.connect()));
  return (
    <header class="top-bar">
      <p class="brand">
        <strong>Lapwing</strong>
        {name !== 'Lapwing' && <span>{name}</span>}
      </p>
      {session?.loggedIn && (
        <nav aria-label="Console">
          {PAGES.map(([page, words]) => (
            <a key={page} href={link(page)} aria-current={page === current ? 'page' : undefined}>
              <Icon name={page} />
              {words}
            </a>
          ))}
        </nav>
      )}
      <Failure error={error} />
      <div class="tools">
        <IconButton icon="sound" label="Test the alarm" onClick={testAlarm} />
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
        {session?.loginRequired && session.loggedIn && <IconButton icon="leave" label="Log out" onClick={logOut} />}
      </div>
    </header>
  );
}
