// These run the built store in processes of their own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, it } from 'vitest';
import { incident, newFolder, openStore } from './incidents.js';

const script = (body) => [
  '--input-type=module',
  '-e',
  `import fs from 'node:fs';
   import { Store } from '${new URL('../../../dist/station/store/store.js', import.meta.url)}';
   const folder = process.argv[1];
   const incident = (id) => ({ ...${JSON.stringify(incident(''))}, id });
   ${body}`,
];

it('loses nothing that was saved when its process is killed', async () => {
  const folder = newFolder();
  const saved = [];
  for (const count of [1, 40, 150]) {
    const body = `const store = Store.open(folder);
      for (let place = 0; ; place++) fs.writeSync(1, store.save(incident('${count}-' + place), 'opened').id + '\\n');`;
    const child = spawn(process.execPath, [...script(body), folder], { stdio: ['ignore', 'pipe', 'inherit'] });
    const closed = once(child, 'close');
    for await (const id of createInterface({ input: child.stdout })) {
      saved.push(id);
      if (id === `${count}-${count}`) child.kill('SIGKILL');
    }
    await closed;
  }
  const { store } = openStore(folder);
  const listed = store.incidents({ limit: 1e6 }).incidents.map(({ id }) => id);
  expect(saved.length).toBeGreaterThan(190);
  expect(listed).toEqual(expect.arrayContaining(saved));
  expect(store.announcementsAfter(0, 1e6).map(({ incident }) => incident.id)).toEqual(listed.reverse());
});

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', import.meta.dirname]).status === 0;

it.skipIf(!canMount)('goes on announcing on a full disk (needs Linux user namespaces)', () => {
  const body = `
    const fill = () => { try { for (;;) fs.appendFileSync(folder + '/filler', Buffer.alloc(2 ** 20)); } catch {} };
    const look = () => ({
      hasRoom: store.hasRoomForMedia(), hasReserve: fs.existsSync(folder + '/reserve'), warnings: store.warnings(),
      unsent: store.announcementsAfter(store.cursorOf('hook'), 99).map(({ id, sequence }) => sequence + ' ' + id),
      listed: store.incidents().incidents.map(({ id, score, mark }) => [id, score, mark ?? 'none'].join(' ')),
    });
    const open = () => Store.open(folder, { mediaDays: 1e5, recordDays: 1e5, maxGigabytes: 1, keepFreeMegabytes: 20 });
    let store = open();
    const stages = { roomy: look() };
    fill();
    store.save(incident('a'), 'opened');
    stages.reserveSpent = look();
    fill();
    store.save(incident('b'), 'opened');
    for (const score of [0.91, 0.92]) store.save({ ...incident('b'), score });
    store.mark('b', 'true', '');
    store.setCursor('hook', 1);
    await store.prune();
    stages.holding = look();
    fs.rmSync(folder + '/filler');
    await store.prune();
    stages.recovered = look();
    store.close();
    fill();
    store = open();
    stages.restartedFull = look();
    console.log(JSON.stringify(stages));`;
  const folder = newFolder();
  const mounted = ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=64m none "$0" && exec "$@"', folder];
  const { stdout, stderr } = spawnSync('unshare', [...mounted, process.execPath, ...script(body), folder], {
    encoding: 'utf8',
  });
  expect(stderr).toBe('');
  const all = { unsent: ['2 b-opened'], listed: ['b 0.92 true', 'a 0.9 none'] };
  const noClips = { hasRoom: false, hasReserve: false, warnings: [expect.stringContaining('no clips')] };
  expect(JSON.parse(stdout)).toEqual({
    roomy: { hasRoom: true, hasReserve: true, warnings: [], unsent: [], listed: [] },
    reserveSpent: { ...noClips, unsent: ['1 a-opened'], listed: ['a 0.9 none'] },
    holding: { ...noClips, ...all, warnings: [expect.stringContaining('held in memory')] },
    recovered: { ...all, hasRoom: true, hasReserve: true, warnings: [] },
    restartedFull: { ...noClips, ...all },
  });
});
