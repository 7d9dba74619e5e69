import type { VNode } from 'preact';
import { isCamera } from '../../src/core/evidence.js';
import type { AreasMessage } from '../../src/station/http/wire.js';
import { useSensingSources } from '../alarm/sky.js';
import { AreaShapes } from '../areas/area-shapes.js';
import { Icon } from '../parts/icon.js';
import { Shape } from '../parts/shape.js';
import { StatusBadge } from '../parts/status-badge.js';
import { sourceLink } from '../shell/route.js';
import { areasPath } from '../station/api.js';
import { SENSOR_NAMES, type Source } from '../station/sources.js';
import { useReply } from '../station/use-reply.js';
import { CameraView } from './camera-view.js';
import { SpectrumView } from './spectrum-view.js';

export function Tile({ source }: { readonly source: Source }): VNode {
  const { name, sensor, status } = source;
  const hasDrone = useSensingSources().has(name) && status === 'seeing';
  return (
    <section class="card tile" aria-label={name} data-drone={hasDrone}>
      <header>
        <Icon name={sensor} />
        <h2>
          <a href={sourceLink(name)} title={`${name}: ${SENSOR_NAMES[sensor]}`}>
            {name}
          </a>
        </h2>
        {hasDrone ? (
          <span class="badge drone">
            <Shape of="drone" />
            Drone
          </span>
        ) : (
          <StatusBadge status={status} />
        )}
      </header>
      {isCamera(sensor) ? (
        <CameraView source={source}>
          <StoredAreas name={name} />
        </CameraView>
      ) : (
        <SpectrumView source={source} />
      )}
    </section>
  );
}

/** A guard should see which part of the sky is not being watched. */
function StoredAreas({ name }: { readonly name: string }): VNode {
  return <AreaShapes areas={useReply<AreasMessage>(areasPath(name)).reply?.areas ?? []} />;
}
