import type { VNode } from 'preact';
import { isCamera } from '../../src/core/evidence.js';
import type { IncidentDetail } from '../../src/station/http/wire.js';
import { Wall } from '../live/wall.js';
import { Card } from '../parts/card.js';
import { clockTime } from '../parts/times.js';
import { useSources } from '../station/sources.js';
import { Replay } from './replay.js';

/** An incident's clips and snapshots and, while it is open, what its sources show now. */
export function Evidence({ incident }: { readonly incident: IncidentDetail }): VNode {
  const { media, paths, state } = incident;
  const sources = useSources().filter(({ name }) => incident.sources.includes(name));
  const live = sources.filter(({ node }) => !node);
  const nodes = [...new Set(sources.flatMap(({ node }) => node ?? []))];
  const clips = media.filter(({ kind }) => kind === 'clip');
  const videos = clips.filter(({ sensor }) => isCamera(sensor));
  const sounds = clips.filter(({ sensor }) => !isCamera(sensor));
  const snapshots = media.filter(({ kind }) => kind === 'snapshot');
  return (
    <div class="stack">
      {state === 'open' && live.length > 0 && <Wall sources={live} />}
      {videos.length > 0 && <Replay clips={videos} paths={paths} alertedSeconds={incident.alerted} />}
      {sounds.map(({ url, source }) => (
        <Card key={url} title={`Sound from ${source}`}>
          {/* biome-ignore lint/a11y/useMediaCaption: it is the sound of the sky, and the reasons describe it */}
          <audio src={url} controls preload="metadata" />
        </Card>
      ))}
      <div class="snapshots">
        {snapshots.map(({ url, source, start }) => (
          <Card key={url} title={`${source} at ${clockTime(start)}`}>
            <a href={url} target="_blank" rel="noopener">
              <img src={url} alt={`Snapshot from ${source}`} />
            </a>
          </Card>
        ))}
      </div>
      {nodes.length > 0 && <p class="card empty">Live views and clips are at the console of {nodes.join(', ')}.</p>}
      {clips.length === 0 && (nodes.length === 0 || live.length > 0) && (
        <p class="card empty">{state === 'open' ? 'Clips come once the incident has ended.' : 'No clip is stored.'}</p>
      )}
    </div>
  );
}
