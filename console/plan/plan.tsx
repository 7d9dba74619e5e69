import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../../src/core/numbers.js';
import type { IncidentRecord } from '../../src/station/http/wire.js';
import { IconButton } from '../parts/icon-button.js';
import type { Size } from '../parts/picture.js';
import { useSources } from '../station/sources.js';
import { Bearings, DronePosition } from './drone-marks.js';
import { Grid, North, ScaleBar } from './map-furniture.js';
import './plan.css';
import { fit, type Placed } from './projection.js';
import { CameraViews, SensorMarks } from './sensor-marks.js';

interface Props {
  readonly incidents: readonly IncidentRecord[];
  /** Shows the sensors where the bearings were taken from, and not as they are now. */
  readonly isPast?: boolean;
}

export function Plan({ incidents, isPast }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  const [zoom, setZoom] = useState(1);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setSize(entry!.contentRect));
    observer.observe(frame.current!);
    return (): void => observer.disconnect();
  }, []);

  const sources = useSources();
  const sensors: Placed[] = isPast
    ? incidents.flatMap(({ bearings }) =>
        bearings.flatMap(({ source, from, azimuthDegrees }) =>
          from ? { name: source, position: from, facingDegrees: azimuthDegrees } : [],
        ),
      )
    : sources.flatMap(({ position, ...rest }) =>
        position ? { ...rest, position, facingDegrees: rest.view?.azimuthDegrees } : [],
      );
  const zoomBy = (factor: number): void => setZoom(clamp(zoom * factor, 1 / 32, 32));
  return (
    <div class="plan" ref={frame}>
      {size && sensors.length > 0 && <Drawing sensors={sensors} incidents={incidents} size={size} zoom={zoom} />}
      <div class="zoom">
        <IconButton icon="plus" label="Zoom in" onClick={(): void => zoomBy(2)} />
        <IconButton icon="minus" label="Zoom out" onClick={(): void => zoomBy(1 / 2)} />
      </div>
    </div>
  );
}

interface DrawingProps extends Pick<Props, 'incidents'> {
  readonly sensors: readonly Placed[];
  readonly size: Size;
  readonly zoom: number;
}

function Drawing({ sensors, incidents, size, zoom }: DrawingProps): VNode {
  const drones = incidents.flatMap(({ position }) => position ?? []);
  const projection = fit(sensors, drones, size, zoom);
  // No sensor measures range, so wedges run off the edge.
  const reach = Math.max(1, zoom) * Math.hypot(size.width, size.height);
  return (
    <svg role="img" aria-label="Plan of the site, with north up">
      <Grid projection={projection} size={size} />
      <CameraViews sensors={sensors} projection={projection} reach={reach} />
      {incidents.map((incident) => (
        <Bearings key={incident.id} incident={incident} projection={projection} reach={reach} />
      ))}
      <SensorMarks sensors={sensors} projection={projection} />
      {incidents.map((incident) => (
        <DronePosition key={incident.id} incident={incident} projection={projection} />
      ))}
      <ScaleBar projection={projection} size={size} />
      <North />
    </svg>
  );
}
