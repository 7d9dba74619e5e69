import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that lives outside the components which show it. */
export class Observable<Value> {
  readonly #listeners = new Set<(value: Value) => void>();
  #value: Value;

  constructor(value: Value) {
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set(value: Value): void {
    this.#value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /** Returns the way to stop. */
  subscribe(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener);
    return (): void => void this.#listeners.delete(listener);
  }
}

export function useObserved<Value>(observable: Observable<Value>): Value {
  const [, setValue] = useState(observable.value);
  // A plain effect waits for a frame, and a hidden tab draws none.
  useLayoutEffect(() => {
    setValue(observable.value);
    return observable.subscribe(setValue);
  }, [observable]);
  return observable.value;
}
