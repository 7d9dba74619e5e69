import type { VNode } from 'preact';
import { isCamera } from '../../src/core/evidence.js';
import { Card } from '../parts/card.js';
import { StatusBadge } from '../parts/status-badge.js';
import { duration } from '../parts/times.js';
import { sourceLink } from '../shell/route.js';
import { station } from '../station/connection.js';
import { useObserved } from '../station/observable.js';
import { reasonOf, SENSOR_NAMES, type Source, useSources } from '../station/sources.js';
import { useRates } from './use-rates.js';

const UNKNOWN = '–';

/** Those that cannot see come first. */
export function SourceTable(): VNode {
  const { status } = useObserved(station.link);
  const rateOf = useRates(status);
  const isSeeing = (source: Source): number => Number(source.status === 'seeing');
  const sources = useSources().toSorted((a, b) => isSeeing(a) - isSeeing(b));
  const columns: Record<string, (source: Source) => string | undefined> = {
    For: ({ sinceSeconds }) => duration(status!.timeSeconds - sinceSeconds),
    Rate: ({ name, sensor }) =>
      rateOf(name)
        ?.toFixed(0)
        .concat(isCamera(sensor) ? ' frames/s' : ' chunks/s'),
    Dropped: ({ droppedCount }) => droppedCount.toLocaleString(),
    Restarts: ({ restartCount }) => restartCount.toLocaleString(),
    ...(sources.some(({ node }) => node) && {
      'Clock ahead': ({ clockOffsetSeconds }: Source) => clockOffsetSeconds?.toFixed(2).concat(' s'),
    }),
  };
  return (
    <Card
      title="Sources"
      aside={
        <span class="muted">
          {sources.filter(isSeeing).length} of {sources.length} seeing
        </span>
      }
    >
      <table class="sources">
        <thead>
          <tr>
            {['Source', 'Status', ...Object.keys(columns)].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sources.map((source) => (
            <tr key={source.name}>
              <th scope="row">
                <a href={sourceLink(source.name)}>{source.name}</a>
                <small>
                  {SENSOR_NAMES[source.sensor]}
                  {source.width && `, ${source.width}×${source.height}`}
                </small>
              </th>
              <td>
                <StatusBadge status={source.status} /> {reasonOf(source)}
              </td>
              {Object.entries(columns).map(([heading, cell]) => (
                <td key={heading} data-heading={heading}>
                  {source.status === 'unknown' ? UNKNOWN : (cell(source) ?? UNKNOWN)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
