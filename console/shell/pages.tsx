import type { VNode } from 'preact';
import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { AnalysePage } from '../analyse/analyse-page.js';
import { HealthPage } from '../health/health-page.js';
import { IncidentPage } from '../incidents/incident-page.js';
import { IncidentsPage } from '../incidents/incidents-page.js';
import { LivePage } from '../live/live-page.js';
import { SourcePage } from '../live/source-page.js';
import { Failure } from '../parts/failure.js';
import { PlanPage } from '../plan/plan-page.js';
import { useObserved } from '../station/observable.js';
import { type Route, route } from './route.js';

export function Pages(): VNode {
  const current = useObserved(route);
  const place = `${current.page}/${current.item}`;
  const main = useRef<HTMLElement>(null);
  const shownPlace = useRef(place);
  // As after loading a page, the keyboard and a screen reader carry on from the top of the new one.
  useLayoutEffect(() => {
    if (shownPlace.current !== place) main.current!.focus({ preventScroll: true });
    shownPlace.current = place;
    window.scrollTo(0, 0);
  }, [place]);
  return (
    <main ref={main} tabIndex={-1}>
      <GuardedPage key={place} route={current} />
    </main>
  );
}

/** A page that breaks must not take the banner and the alarm with it. */
function GuardedPage({ route }: { readonly route: Route }): VNode {
  const [error] = useErrorBoundary(reportError);
  return error ? <Failure error={`This page could not be shown: ${error.message}`} /> : pageAt(route);
}

function pageAt(route: Route): VNode {
  const { page, item } = route;
  if (page === 'incidents') return item ? <IncidentPage id={item} /> : <IncidentsPage route={route} />;
  if (page === 'plan') return <PlanPage />;
  if (page === 'health') return <HealthPage route={route} />;
  if (page === 'analyse') return <AnalysePage />;
  return item ? <SourcePage name={item} /> : <LivePage />;
}
