import type { VNode } from 'preact';
import { Choice } from '../parts/choice.js';
import { go, link, type Route } from '../shell/route.js';
import { SENSOR_NAMES, useSources } from '../station/sources.js';

type Options = readonly (readonly [string, string])[];

const MARKS: Options = [
  ['none', 'Not marked'],
  ['true', 'True alarm'],
  ['false', 'False alarm'],
];
const ANSWERS: Options = [
  ['false', 'No'],
  ['true', 'Yes'],
];
const SCORES: Options = ['0.7', '0.8', '0.9', '0.95'].map((score) => [score, `${score} or more`]);

/** The API's filter for what the address says. Days are the browser's, and both are included. */
export function filterOf({ query }: Route): Record<string, string | number | undefined> {
  const { firstDay, lastDay, sensor, source, mark, acknowledged, minScore } = query;
  const from = firstDay && Date.parse(`${firstDay}T00:00`) / 1000;
  const to = lastDay && Date.parse(`${lastDay}T24:00`) / 1000;
  return { from, to, sensor, source, mark, acknowledged, minScore };
}

export function Filters({ route }: { readonly route: Route }): VNode {
  const { pages: _, ...query } = route.query;
  const names = new Set([...useSources().map(({ name }) => name), ...(query.source ? [query.source] : [])]);
  const set = (key: string, value: string): void => go('incidents', { ...query, [key]: value });
  const choice = (label: string, key: string, options: Options): VNode => (
    <Choice
      label={label}
      value={query[key] ?? ''}
      options={[['', 'Any'], ...options]}
      onChange={(value): void => set(key, value)}
    />
  );
  const dayField = (label: string, key: string): VNode => (
    <label class="field">
      <span>{label}</span>
      <input
        type="date"
        max="9999-12-31"
        value={query[key] ?? ''}
        onChange={(event): void => set(key, event.currentTarget.value)}
      />
    </label>
  );
  const count = Object.keys(query).length;
  return (
    <details class="card filters" ref={openIfWide}>
      <summary>Filters{count > 0 && ` (${count})`}</summary>
      <div>
        {dayField('First day', 'firstDay')}
        {dayField('Last day', 'lastDay')}
        {choice('Sensor', 'sensor', Object.entries(SENSOR_NAMES))}
        {choice(
          'Source',
          'source',
          [...names].map((name) => [name, name]),
        )}
        {choice('Score', 'minScore', SCORES)}
        {choice('Acknowledged', 'acknowledged', ANSWERS)}
        {choice('Mark', 'mark', MARKS)}
      </div>
      {count > 0 && <a href={link('incidents')}>Clear filters</a>}
    </details>
  );
}

function openIfWide(details: HTMLDetailsElement | null): void {
  if (details) details.open = matchMedia('(width >= 50rem)').matches;
}
