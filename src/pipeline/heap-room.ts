// The heap is tiny beside the frames that stream past it, and V8's own limit would collect it many times a second.
import { setFlagsFromString } from 'node:v8';

const IS_SET_BY_HOST = process.execArgv.some((flag) => /^--heap.growing.percent/.test(flag));
let holderCount = 0;

/** Lets the heap grow further between full collections, until the returned function is called. */
export function holdHeapRoom(): () => void {
  if (IS_SET_BY_HOST) return () => {};
  if (holderCount++ === 0) setFlagsFromString('--heap-growing-percent=400');
  return () => {
    // The setting is the whole process's. 0 gives the choice back to V8.
    if (--holderCount === 0) setFlagsFromString('--heap-growing-percent=0');
  };
}
