import type { VNode } from 'preact';
import { Notices } from '../alarm/notices.js';
import { SkyBanner } from '../alarm/sky-banner.js';
import { station } from '../station/connection.js';
import { useObserved } from '../station/observable.js';
import { Login } from './login.js';
import { Pages } from './pages.js';
import './shell.css';
import { TopBar } from './top-bar.js';

export function App(): VNode {
  const session = useObserved(station.session);
  return (
    <>
      <TopBar session={session} />
      <SkyBanner />
      {session?.loggedIn && <Notices />}
      {session && (session.loggedIn ? <Pages /> : <Login />)}
    </>
  );
}
