import { useEffect, useState } from 'preact/hooks';
import { get } from './api.js';
import { station } from './connection.js';
import { useObserved } from './observable.js';

export interface Fetched<Reply> {
  readonly reply?: Reply | undefined;
  readonly error?: string | undefined;
}

/** Fetches again after a reconnection and whenever `revision` changes, and keeps the old reply meanwhile. */
export function useReply<Reply>(path: string, revision?: unknown): Fetched<Reply> {
  const connectionCount = useObserved(station.connectionCount);
  const [held, setHeld] = useState<Fetched<Reply> & { readonly path: string }>();
  useEffect(() => {
    let isWanted = true;
    get<Reply>(path).then(
      (reply) => isWanted && setHeld({ path, reply }),
      ({ message }) => isWanted && setHeld((old) => ({ ...(old?.path === path && old), path, error: message })),
    );
    return (): void => {
      isWanted = false;
    };
  }, [path, revision, connectionCount]);
  return held?.path === path ? held : {};
}
