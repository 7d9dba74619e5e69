import type { VNode } from 'preact';
import { SHAPES } from '../parts/shape.js';
import { type Placed, type Projection, placed, wedge } from './projection.js';
import { marksOf } from './sensor-layout.js';

interface Props {
  readonly sensors: readonly Placed[];
  readonly projection: Projection;
}

/** A blind camera covers nothing. */
export function CameraViews({ sensors, projection, reach }: Props & { readonly reach: number }): VNode {
  return (
    <g class="views">
      {sensors.map(
        ({ name, position, view, status }) =>
          view && (
            <path
              key={name}
              data-seeing={status === 'seeing'}
              d={wedge(view.widthDegrees, reach)}
              transform={placed(projection.pixelOf(position), view.azimuthDegrees)}
            />
          ),
      )}
    </g>
  );
}

export function SensorMarks({ sensors, projection }: Props): VNode {
  return (
    <g>
      {marksOf(sensors, projection).map(({ at, names, isFailing, label, labelBox }) => (
        <g key={label} class="sensor" transform={placed(at)}>
          <title>{names.join(', ')}</title>
          {isFailing ? (
            <path class="blind" d={SHAPES.blind} transform="scale(0.75) translate(-12 -12)" />
          ) : (
            <circle r="6" />
          )}
          <text y={labelBox.y + labelBox.height - at.y}>{label}</text>
        </g>
      ))}
    </g>
  );
}
