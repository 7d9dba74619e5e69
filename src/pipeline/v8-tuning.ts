// V8's settings suit a large heap and an idle core to compile on. Detection has neither.
import { setFlagsFromString } from 'node:v8';

const SETTINGS = [
  // The heap is tiny beside the frames that stream past it, and would be collected many times a second.
  { flag: 'heap-growing-percent', tuned: 400, usual: 0 },
  // Node 20 optimises a function once it has run for far less time than that takes, which is a quarter of a batch's
  // CPU time. Later versions wait longer, and have no such flag.
  ...(process.versions.node.startsWith('20.') ? [{ flag: 'interrupt-budget', tuned: 1_000_000, usual: 67_584 }] : []),
].filter(({ flag }) => !process.execArgv.some((hosts) => hosts.replaceAll('_', '-').startsWith(`--${flag}=`)));
let holderCount = 0;

/** Holds until the returned function is called. The settings are the whole process's. */
export function tuneV8(): () => void {
  const apply = (which: 'tuned' | 'usual'): void => {
    for (const setting of SETTINGS) setFlagsFromString(`--${setting.flag}=${setting[which]}`);
  };
  if (holderCount++ === 0) apply('tuned');
  return () => {
    if (--holderCount === 0) apply('usual');
  };
}
