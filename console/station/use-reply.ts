import { useEffect, useRef, useState } from 'preact/hooks';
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
  const turns = useRef({ asked: 0, answered: 0 }).current;
  useEffect(() => {
    // On a slow link each reply comes after the next request, so only a newer reply makes it worthless.
    const turn = ++turns.asked;
    const hold: typeof setHeld = (next) => {
      if (turn < turns.answered) return;
      turns.answered = turn;
      setHeld(next);
    };
    get<Reply>(path).then(
      (reply) => hold({ path, reply }),
      ({ message }) => hold((old) => ({ ...(old?.path === path && old), path, error: message })),
    );
  }, [path, revision, connectionCount]);
  return held?.path === path ? held : {};
}
