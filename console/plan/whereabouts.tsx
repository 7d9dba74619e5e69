import { Fragment, type VNode } from 'preact';
import type { Position } from '../../src/core/bearing.js';
import type { IncidentRecord } from '../../src/station/http/wire.js';
import { clockTime } from '../parts/times.js';
import { WEDGE_DEVIATIONS } from './drone-marks.js';

const POINTS = ['north', 'north-east', 'east', 'south-east', 'south', 'south-west', 'west', 'north-west'];

/** What the plan draws of an incident, in words. */
export function Whereabouts({ incident: { position, bearings } }: { readonly incident: IncidentRecord }): VNode {
  return (
    <dl class="facts padded">
      <dt>Position</dt>
      <dd>
        {position
          ? positionWords(position)
          : `None: ${bearings.length > 0 ? 'direction only' : 'no bearing was taken'}`}
      </dd>
      {bearings
        .toSorted((a, b) => a.source.localeCompare(b.source))
        .map(({ source, azimuthDegrees, deviationDegrees, elevationDegrees }) => (
          <Fragment key={source}>
            <dt>{source}</dt>
            <dd>
              {Math.round(azimuthDegrees) % 360}° ± {Math.ceil(WEDGE_DEVIATIONS * deviationDegrees)}°,{' '}
              {POINTS[Math.round(azimuthDegrees / 45) % POINTS.length]}
              {elevationDegrees !== undefined && `, ${Math.round(elevationDegrees)}° up`}
            </dd>
          </Fragment>
        ))}
    </dl>
  );
}

function positionWords({ latitudeDegrees, longitudeDegrees, semiMajorMetres, timeSeconds }: Position): string {
  const place = `${latitudeDegrees.toFixed(5)}, ${longitudeDegrees.toFixed(5)}`;
  return `${place}, within ${Math.ceil(semiMajorMetres)}\u00a0m, at ${clockTime(timeSeconds)}`;
}
