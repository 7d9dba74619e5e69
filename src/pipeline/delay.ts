// Moves what a detector found from its source's clock to another.
import type { SensorStep } from '../fusion/fusion.js';

const TIMES = ['timeSeconds', 'sinceSeconds', 'startSeconds', 'alertedSeconds', 'endSeconds', 'lastSeconds'] as const;
type Timed = Partial<Record<(typeof TIMES)[number], number>>;

export function delayed<Each extends Timed>(timed: Each, seconds: number): Each {
  if (seconds === 0) return timed;
  const moved = { ...timed };
  for (const name of TIMES) if (timed[name] !== undefined) (moved as Timed)[name] = timed[name] + seconds;
  return moved;
}

export function allDelayed<Each extends Timed>(all: readonly Each[], seconds: number): Each[] {
  return all.map((each) => delayed(each, seconds));
}

export function delayedStep(step: SensorStep, seconds: number): SensorStep {
  if (seconds === 0) return step;
  const moved = <Each extends Timed>(all: readonly Each[] = []): Each[] => allDelayed(all, seconds);
  return {
    ...delayed(step, seconds),
    detections: moved(step.detections),
    windows: moved(step.windows),
    bursts: moved(step.bursts),
    emitters: moved(step.emitters),
    health: moved(step.health),
    evidence: moved(step.evidence),
    cues: moved(step.cues),
  };
}
