import type { VNode } from 'preact';
import type { Source } from '../station/sources.js';
import './live.css';
import { Tile } from './tile.js';

const MOST_COLUMNS = 6;
const MOST_ROWS = 4;

export function Wall({ sources }: { readonly sources: readonly Source[] }): VNode {
  const columns = Math.min(MOST_COLUMNS, Math.ceil(Math.max(Math.sqrt(sources.length), sources.length / MOST_ROWS)));
  const style = { '--columns': columns, '--rows': Math.min(MOST_ROWS, Math.ceil(sources.length / columns)) };
  return (
    <div class="wall" style={style} data-crowded={columns > 3}>
      {sources.map((source) => (
        <Tile key={source.name} source={source} />
      ))}
    </div>
  );
}
