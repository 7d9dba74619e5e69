import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { MediaRecord, TrackRecord } from '../../src/station/http/wire.js';
import { Card } from '../parts/card.js';
import { clockTime } from '../parts/times.js';
import { Player } from './player.js';

interface Props {
  readonly clips: readonly MediaRecord[];
  readonly paths: readonly TrackRecord[];
  readonly alertedSeconds: number;
}

/** One camera's clip at a time. */
export function Replay({ clips, paths, alertedSeconds }: Props): VNode {
  const [chosenUrl, choose] = useState(clips[0]!.url);
  const clip = clips.find(({ url }) => url === chosenUrl) ?? clips[0]!;
  const cameras = clips.length > 1 && (
    <div class="row cameras">
      {clips.map(({ url, source, start }) => (
        <button key={url} type="button" aria-pressed={url === clip.url} onClick={(): void => choose(url)}>
          {source}
          {clips.some((other) => other.source === source && other.url !== url) && ` at ${clockTime(start)}`}
        </button>
      ))}
    </div>
  );
  return (
    <Card title="Replay" aside={cameras || <span class="muted">{clip.source}</span>}>
      <Player
        key={clip.url}
        clip={clip}
        paths={paths.filter(({ source }) => source === clip.source)}
        alertedSeconds={alertedSeconds}
      />
    </Card>
  );
}
