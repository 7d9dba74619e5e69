import type { VNode } from 'preact';
import { Shape } from '../parts/shape.js';
import { useObserved } from '../station/observable.js';
import './alarm.css';
import { alerts, isWaiting } from './alerts.js';
import { SKY_WORDS, useSky } from './sky.js';
import { useSounds } from './use-sounds.js';
import { useTabSign } from './use-tab-sign.js';
import { WaitingAlerts } from './waiting-alerts.js';

export function SkyBanner(): VNode {
  const { state, detail } = useSky();
  const waiting = useObserved(alerts).filter(({ incident }) => isWaiting(incident));
  const isSounding = waiting.some((alert) => alert.isSounding);
  useTabSign(state, waiting.length);
  useSounds(state, isSounding);
  return (
    <section class={`sky ${state}`} aria-label="Sky" data-sounding={isSounding}>
      <div class="sky-state" role="alert">
        <Shape of={state} />
        <strong>{SKY_WORDS[state]}</strong>
        <span>{detail}</span>
      </div>
      {waiting.length > 0 && <WaitingAlerts waiting={waiting} />}
    </section>
  );
}
