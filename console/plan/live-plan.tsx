import type { VNode } from 'preact';
import { useOpenIncidents } from '../alarm/sky.js';
import { Plan } from './plan.js';
import { Whereabouts } from './whereabouts.js';

export function LivePlan(): VNode {
  const incidents = useOpenIncidents();
  return (
    <>
      <Plan incidents={incidents} />
      {incidents.map((incident) => (
        <Whereabouts key={incident.id} incident={incident} />
      ))}
    </>
  );
}
