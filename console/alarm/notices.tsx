import type { VNode } from 'preact';
import { Icon } from '../parts/icon.js';
import { station } from '../station/connection.js';
import { useObserved } from '../station/observable.js';
import { isSoundAllowed } from './siren.js';

/** What may keep an alarm from reaching someone. */
export function Notices(): VNode {
  const { state, status } = useObserved(station.link);
  const warnings = state === 'live' ? status!.warnings : [];
  return (
    <div class="notices" role="status">
      {!useObserved(isSoundAllowed) && (
        <p>
          <Icon name="muted" />
          <span>This browser has not allowed sound yet, so the alarm is silent.</span>
          {/* Any click allows it. */}
          <button type="button">Allow sound</button>
        </p>
      )}
      {warnings.map((warning) => (
        <p key={warning}>
          <Icon name="warning" />
          <span>{warning}</span>
        </p>
      ))}
    </div>
  );
}
