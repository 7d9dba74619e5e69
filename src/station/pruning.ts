import type { Logger } from 'pino';
import { StepWatch, steadySeconds, wallSeconds } from './clock.js';
import type { Store } from './store/store.js';

const EVERY_MS = 60_000;
/** A clock that jumps years ahead by mistake would make every record too old, so a jump counts only after this long. */
const DOUBT_SECONDS = 86_400;

/** Applies the retention now and every minute. Returns the way to stop. */
export function keepPruning(store: Pick<Store, 'prune'>, log: Logger): () => void {
  const steps = new StepWatch();
  let doubt = { aheadSeconds: 0, untilSteadySeconds: 0 };
  const prune = (): void => {
    const stepSeconds = steps.take();
    const aheadSeconds = steadySeconds() < doubt.untilSteadySeconds ? doubt.aheadSeconds : 0;
    if (stepSeconds !== undefined) {
      doubt = { aheadSeconds: aheadSeconds + stepSeconds, untilSteadySeconds: steadySeconds() + DOUBT_SECONDS };
    }
    store
      .prune(wallSeconds() - Math.max(0, aheadSeconds + (stepSeconds ?? 0)))
      .catch((error: Error) => log.warn(`Old records could not be removed: ${error.message}`));
  };
  prune();
  const timer = setInterval(prune, EVERY_MS);
  return () => clearInterval(timer);
}
