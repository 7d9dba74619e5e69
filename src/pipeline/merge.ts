/**
 * Items from several generators as they come, with at most one waiting from each. However it ends, `stop` is called to
 * hurry those that are still at work, and all of them have ended before it returns.
 */
export async function* merge<T>(lanes: readonly AsyncGenerator<T, void>[], stop: () => void): AsyncGenerator<T, void> {
  // Promise.race would leak a reaction for each item while one lane is quiet.
  const ready: { lane: AsyncGenerator<T, void>; step: Promise<IteratorResult<T, void>> }[] = [];
  let wake: (() => void) | undefined;
  const advance = (lane: AsyncGenerator<T, void>): void => {
    const step = lane.next();
    const settled = (): void => {
      ready.push({ lane, step });
      wake?.();
    };
    step.then(settled, settled);
  };

  try {
    lanes.forEach(advance);
    for (let running = lanes.length; running > 0; ) {
      if (ready.length === 0) await new Promise<void>((done) => (wake = done));
      const { lane, step } = ready.shift()!;
      const result = await step;
      if (result.done) running--;
      else {
        advance(lane);
        yield result.value;
      }
    }
  } finally {
    stop();
    await Promise.allSettled(lanes.map((lane) => lane.return()));
  }
}
