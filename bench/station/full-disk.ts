// Fills a real file system under a running station. Give it a small one that nothing else uses, such as:
// mount -t tmpfs -o size=100m tmpfs /mnt/small && npx tsx bench/station/full-disk.ts /mnt/small
import { appendFileSync, mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startReceiver, until, WatchProcess, writeFlight } from '../../test/station/watch-process.js';

const MOST_BYTES = 500e6;
const [small] = process.argv.slice(2);
if (!small || statfsSync(small).blocks * statfsSync(small).bsize > MOST_BYTES) {
  throw new Error(`Name a folder on a file system of up to ${MOST_BYTES / 1e6} MB, which this will fill`);
}
const [folder, onSmall] = [mkdtempSync(join(tmpdir(), 'lapwing-full-')), mkdtempSync(join(small, 'lapwing-full-'))];
const filler = join(onSmall, 'filler');

function fill(): void {
  for (const size of [2 ** 20, 2 ** 12]) {
    try {
      for (;;) appendFileSync(filler, Buffer.alloc(size));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    }
  }
}

// The drone is in view for three seconds of every fifteen, so each pass is a new incident.
const flight = await writeFlight(join(folder, 'flight.mp4'), 15, 12);
writeFileSync(join(folder, 'site.yaml'), 'retention: { keepFreeMegabytes: 5 }');
const receiver = await startReceiver();
const args = [join(folder, 'site.yaml'), '--thermal', flight, '--loop', '--port', '0', '--data', join(onSmall, 'data')];
let station = new WatchProcess([...args, '--webhook', receiver.url]);
let filling: NodeJS.Timeout | undefined;

async function row(name: string, wantsClip: boolean, onOpening = (): void => {}): Promise<void> {
  const before = receiver.distinct().length;
  const { id } = await until(() =>
    receiver
      .distinct()
      .slice(before)
      .find(({ state }) => state === 'open'),
  );
  onOpening();
  await until(() => receiver.distinct().some((each) => each.id === id && each.state === 'ended'));
  const hasClip = async (): Promise<boolean> =>
    (await station.incidents()).some((each) => each.id === id && each.media.some(({ kind }) => kind === 'clip'));
  const gotClip = await until(hasClip, wantsClip ? 30 : 3).catch(() => false);
  const { warnings } = await station.status();
  const isMet = gotClip === wantsClip && (wantsClip || warnings.length > 0);
  console.log(
    `| ${name} | opened, ended | ${gotClip ? 'yes' : 'no'} | ${warnings.join(' ') || 'none'} | ${isMet ? 'met' : 'missed'} |`,
  );
}

try {
  console.log('| Disk | Webhooks | Clip | Warnings | Clips stop, alerts do not |\n|---|---|---|---|---|');
  await row('Filled during a clip', false, () => {
    filling = setInterval(fill, 20);
  });
  await row('Kept full, whatever is freed', false);
  clearInterval(filling);
  rmSync(filler);
  await until(async () => !(await station.status()).warnings.some((each) => /database|nearly full/.test(each)));
  await row('Emptied again', true);
  await station.stop('SIGKILL');
  station = new WatchProcess(args);
  const stored = (await station.incidents()).map(({ id }) => id);
  console.log(
    `\nAnnounced incidents missing after kill -9: ${receiver.distinct().filter(({ id }) => !stored.includes(id)).length}`,
  );
} finally {
  clearInterval(filling);
  await station.stop();
  for (const each of [folder, onSmall]) rmSync(each, { recursive: true, force: true });
}
