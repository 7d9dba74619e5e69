import type { VNode } from 'preact';
import type { IncidentRecord } from '../../src/station/http/wire.js';
import { SHAPES } from '../parts/shape.js';
import { type Projection, placed, wedge } from './projection.js';

/** Either side of the bearing: 95%, as for the ellipse. */
export const WEDGE_DEVIATIONS = 2;
const OLD_SECONDS = 5;

interface Props {
  readonly incident: IncidentRecord;
  readonly projection: Projection;
  readonly reach: number;
}

export function Bearings({ incident, projection, reach }: Props): VNode {
  return (
    <g>
      {incident.bearings.map(
        ({ source, from, azimuthDegrees, deviationDegrees, timeSeconds }) =>
          from && (
            <g
              key={source}
              class="bearing"
              data-old={incident.lastSeen - timeSeconds > OLD_SECONDS}
              transform={placed(projection.pixelOf(from), azimuthDegrees)}
            >
              <path d={wedge(2 * WEDGE_DEVIATIONS * deviationDegrees, reach)} />
              <line y2={-reach} />
            </g>
          ),
      )}
    </g>
  );
}

export function DronePosition({ incident: { position, lastSeen }, projection }: Omit<Props, 'reach'>): VNode | null {
  if (!position) return null;
  const { semiMajorMetres, semiMinorMetres, orientationDegrees } = position;
  const { pixelsPerMetre } = projection;
  return (
    <g
      class="position"
      data-old={lastSeen - position.timeSeconds > OLD_SECONDS}
      transform={placed(projection.pixelOf(position))}
    >
      <ellipse
        rx={semiMinorMetres * pixelsPerMetre}
        ry={semiMajorMetres * pixelsPerMetre}
        transform={`rotate(${orientationDegrees})`}
      />
      <path d={SHAPES.drone} transform="scale(0.75) translate(-12 -14)" />
    </g>
  );
}
