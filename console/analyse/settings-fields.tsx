import type { VNode } from 'preact';
import type { AnalysisQuery } from '../../src/station/http/wire.js';
import { Choice } from '../parts/choice.js';
import { useObserved } from '../station/observable.js';
import { SENSOR_NAMES } from '../station/sources.js';
import { settings } from './job.js';

const RADIO_FIELDS = [
  ['rfFormat', 'Sample type', 'ci8, cu8, cf32_le…'],
  ['rateHz', 'Sample rate, Hz', '20e6'],
  ['frequencyHz', 'Centre, Hz', '2440e6'],
] as const;

export function SettingsFields(): VNode {
  const current = useObserved(settings);
  return (
    <div class="analysis-settings">
      <Choice
        label="Sensor"
        value={current.sensor ?? ''}
        options={[['', 'Work it out'], ...Object.entries(SENSOR_NAMES)]}
        onChange={(sensor): void => settings.set({ sensor } as AnalysisQuery)}
      />
      {current.sensor === 'rf' &&
        RADIO_FIELDS.map(([key, label, example]) => (
          <label key={key} class="field">
            <span>{label}</span>
            <input
              placeholder={example}
              value={current[key] ?? ''}
              onInput={(event): void => settings.set({ ...current, [key]: event.currentTarget.value })}
            />
          </label>
        ))}
    </div>
  );
}
