// Tries sources just as a station would run them, for long enough to notice a frozen picture.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SourceState } from '../types.js';
import type { ThreadSettings } from './messages.js';
import { Sensing } from './sensing.js';
import type { SourceConfig } from './source-config.js';

export interface Examination extends Pick<SourceState, 'name' | 'sensor' | 'problem' | 'width' | 'height'> {
  /** Unknown if it did not run for long enough. */
  readonly readsPerSecond: number | undefined;
  readonly droppedShare: number;
}

/** A source starts with a burst, which is left out of its rate. */
const SETTLING_SECONDS = 1;
const TRIAL_SECONDS = 5;
/** A camera gets time to send a key frame, and one try. */
const TIMING = { startSeconds: 12, firstRetrySeconds: Infinity };

export async function examine(
  sources: readonly SourceConfig[],
  settings: ThreadSettings,
  signal: AbortSignal,
): Promise<Examination[]> {
  const scratchFolder = await mkdtemp(join(tmpdir(), 'lapwing-doctor-'));
  let sensing: Sensing | undefined;
  try {
    const log = { info: (): void => {}, warn: (): void => {} };
    sensing = await Sensing.start(sources, { ...settings, log, scratchFolder, timing: TIMING });
    return await Promise.all(sources.map((_, place) => follow(() => sensing!.states()[place]!, signal)));
  } finally {
    await sensing?.close();
    await rm(scratchFolder, { recursive: true, force: true });
  }
}

async function follow(stateNow: () => SourceState, signal: AbortSignal): Promise<Examination> {
  const marks: { seconds: number; readCount: number }[] = [];
  for (;;) {
    await sleep(20);
    signal.throwIfAborted();
    const state = stateNow();
    const { status, readCount, droppedCount, sinceSeconds } = state;
    const seconds = Date.now() / 1000 - sinceSeconds;
    if (status === 'seeing' && seconds > SETTLING_SECONDS && readCount !== marks.at(-1)?.readCount)
      marks.push({ seconds, readCount });
    if (status === 'starting' || (status === 'seeing' && seconds < TRIAL_SECONDS)) continue;
    // The first mark may fall between two counts.
    const [first, last] = [marks[1], marks.at(-1)];
    const span = first && last ? last.seconds - first.seconds : 0;
    const readsPerSecond = span > 1 ? (last!.readCount - first!.readCount) / span : undefined;
    return { ...state, readsPerSecond, droppedShare: droppedCount / Math.max(1, readCount) };
  }
}
