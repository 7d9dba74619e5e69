import { useState } from 'preact/hooks';

export interface Action {
  readonly isBusy: boolean;
  /** Why the last one failed. */
  readonly error: string | undefined;
  run(work: () => Promise<unknown>): void;
}

/** Something that an operator asks of the station, which may fail. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  async function run(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setError(undefined);
    await work().catch(({ message }) => setError(message));
    setBusy(false);
  }
  return { isBusy, error, run };
}
