import type { VNode } from 'preact';
import { isCamera } from '../../src/core/evidence.js';
import { AreaEditor } from '../areas/area-editor.js';
import { Icon } from '../parts/icon.js';
import { StatusBadge } from '../parts/status-badge.js';
import { link } from '../shell/route.js';
import { SENSOR_NAMES, useSources } from '../station/sources.js';
import { SpectrumView } from './spectrum-view.js';

export function SourcePage({ name }: { readonly name: string }): VNode {
  const sources = useSources();
  const source = sources.find((each) => each.name === name);
  if (!source) return <p class="card empty">{sources.length > 0 && `The station has no source called ${name}.`}</p>;
  return (
    <div class="stack">
      <div class="page-head">
        <a class="button icon-button" href={link('live')} aria-label="All sources">
          <Icon name="back" />
        </a>
        <h1>{name}</h1>
        <span class="muted">{SENSOR_NAMES[source.sensor]}</span>
        <StatusBadge status={source.status} />
        <div class="row">
          <a class="button" href={link('incidents', { source: name })}>
            Its incidents
          </a>
          <a class="button" href={link('health', { source: name })}>
            Its health
          </a>
        </div>
      </div>
      {isCamera(source.sensor) ? (
        <AreaEditor source={source} />
      ) : (
        <div class="card">
          <SpectrumView source={source} />
        </div>
      )}
    </div>
  );
}
