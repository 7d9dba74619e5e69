// A user's program that detects through the library. Plain JavaScript, so that no compiler is timed with it.
import { detectAll } from 'lapwing';

const [sensor, ...paths] = process.argv.slice(2);
for await (const record of detectAll(paths, { sensor })) {
  if (record.type === 'error') throw new Error(record.message);
}
