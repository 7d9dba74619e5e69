// A user's program that detects through the library. Plain JavaScript, so that no compiler is timed with it.
import { detectAll } from 'lapwing';

for await (const record of detectAll(process.argv.slice(2), { sensor: 'thermal' })) {
  if (record.type === 'error') throw new Error(record.message);
}
