import type { VNode } from 'preact';
import { distanceBetween, type Point } from '../../src/core/box.js';
import { SHAPES } from '../parts/shape.js';
import { type Placed, type Projection, placed, wedge } from './projection.js';

const TOGETHER_PIXELS = 18;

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

/** Sensors that stand together share a mark, which shows the worst of them. */
export function SensorMarks({ sensors, projection }: Props): VNode {
  const groups: { readonly at: Point; readonly members: Placed[] }[] = [];
  for (const sensor of sensors) {
    const at = projection.pixelOf(sensor.position);
    const group = groups.find((other) => distanceBetween(other.at, at) < TOGETHER_PIXELS);
    if (group) group.members.push(sensor);
    else groups.push({ at, members: [sensor] });
  }
  return (
    <g>
      {groups.map(({ at, members }) => {
        const failing = members.find(({ status }) => status && status !== 'seeing');
        const { name } = failing ?? members[0]!;
        return (
          <g key={name} class="sensor" transform={placed(at)}>
            <title>{members.map((member) => member.name).join(', ')}</title>
            {failing ? (
              <path class="blind" d={SHAPES.blind} transform="scale(0.75) translate(-12 -12)" />
            ) : (
              <circle r="6" />
            )}
            <text y="21">{members.length > 1 ? `${name} +${members.length - 1}` : name}</text>
          </g>
        );
      })}
    </g>
  );
}
