// What a request costs a running station. The suite station/incident-list asks one with a million incidents.

import { rowsOf, type Settings, speedTable, type Trial } from '../suite.js';
import { CAN_TIME_HTTP, withStation } from '../watching.js';

const PATHS = ['/api/status', '/api/incidents', '/metrics', '/'];
const SMALL_REQUESTS = 50;

export async function* suite({ scratchFolder, repeats, scales }: Settings): AsyncGenerator<string> {
  if (!CAN_TIME_HTTP) return yield 'Left out: timing HTTP needs Linux.';
  const rows = await withStation(scratchFolder, (ask) => {
    const trials: Record<string, Trial> = {};
    for (const path of PATHS) {
      for (const count of scales.map((scale) => scale * SMALL_REQUESTS)) {
        trials[`\`GET ${path}\`, ${count} times`] = async () => {
          let total = 0;
          for (let done = 0; done < count; done++) total += (await ask(path)).cpuMilliseconds;
          return total / count;
        };
      }
    }
    return rowsOf(repeats, trials, { unit: 'ms a request' });
  });
  yield speedTable('A station with no incidents', rows);
}
