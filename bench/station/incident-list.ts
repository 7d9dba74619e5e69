// The incident list over HTTP, on constructed incidents: tsx bench/station/incident-list.ts [COUNT]
import { EventEmitter } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { SENSORS } from '../../src/core/evidence.js';
import { quantile } from '../../src/core/numbers.js';
import { Random } from '../../src/core/random.js';
import { httpSchema } from '../../src/station/http/config.js';
import { serve } from '../../src/station/http/server.js';
import type { IncidentList } from '../../src/station/http/wire.js';
import { Connection } from '../../src/station/store/connection.js';
import { readIncident, writeIncident } from '../../src/station/store/incident-rows.js';
import { relist } from '../../src/station/store/listings.js';
import { Reserve } from '../../src/station/store/reserve.js';
import { Store } from '../../src/station/store/store.js';
import type { StationIncident } from '../../src/station/types.js';

const COUNT = Number(process.argv[2] ?? 1_000_000);
const TARGET_MILLISECONDS = 50;
const FIRST_SECONDS = 1_700_000_000;
const SPACING_SECONDS = 30;
const BATCH = 5000;
const random = new Random(1);

/** Every mix of sensors, marks and scores occurs, which is the most work for the index. */
function incidentAt(place: number): StationIncident {
  const startSeconds = FIRST_SECONDS + place * SPACING_SECONDS + random.uniform(0, 10);
  const bits = 1 + random.integer(15);
  const sensors = SENSORS.filter((_, bit) => bits & (1 << bit));
  const [score, lastSeconds] = [random.uniform(0.5, 1), startSeconds + 12];
  const witnesses = sensors.map((sensor) => {
    const source = place === 7 ? 'rare' : `${sensor}-${random.integer(50)}`;
    return { sensor, source, sinceSeconds: startSeconds, lastSeconds, score, track: 3 };
  });
  return {
    type: 'incident',
    id: `constructed-${place.toString().padStart(8, '0')}`,
    state: place >= COUNT - 2 ? 'open' : 'ended',
    startSeconds,
    alertedSeconds: startSeconds + 1,
    endSeconds: lastSeconds,
    score,
    sensors,
    tracks: [3],
    reasons: witnesses.map(({ source }) => `${source} track 3, drone ${score.toFixed(2)} for 12.0 s`),
    witnesses,
    isLate: false,
    bearings: [],
    position: undefined,
  };
}

/** Through the store's own row writers, but many to a transaction. */
function fill(folder: string): void {
  const db = new Connection(folder, new Reserve(folder));
  for (let first = 0; first < COUNT; first += BATCH) {
    db.write(() => {
      for (let place = first; place < Math.min(COUNT, first + BATCH); place++) {
        const { number } = writeIncident(db, incidentAt(place));
        if (random.chance(0.6)) continue;
        const sql = 'UPDATE incidents SET acknowledged_seconds = ?, mark = ? WHERE number = ?';
        db.run(sql, random.pick([null, FIRST_SECONDS]), random.pick([null, 'true', 'false']), number);
        relist(db, number, readIncident(db, number));
      }
    });
  }
  db.close();
}

const at = (share: number): string => `${FIRST_SECONDS + share * COUNT * SPACING_SECONDS}`;
const FILTERS: Record<string, string[]> = {
  from: [at(0.3)],
  to: [at(0.6)],
  sensor: ['rf'],
  source: ['thermal-7', 'rare'],
  state: ['open', 'ended'],
  mark: ['true', 'none'],
  acknowledged: ['true', 'false'],
  minScore: ['0.9', '1'],
};
const singles = Object.entries(FILTERS).flatMap(([name, values]) => values.map((value) => `${name}=${value}`));
const mixes = Object.entries(FILTERS).reduce(
  (queries, [name, values]) =>
    queries.flatMap((query) => [query, ...values.map((value) => `${query}&${name}=${value}`)]),
  ['limit=50'],
);

const folder = mkdtempSync(join(tmpdir(), 'lapwing-list-'));
try {
  fill(folder);
  const store = Store.open(folder);
  const server = await serve(
    {
      store,
      dataFolder: folder,
      log: pino({ level: 'silent' }),
      settings: {},
      events: new EventEmitter(),
      status: () => ({ sky: 'blind', name: 'bench', position: undefined, sources: [], warnings: [] }),
      watch: () => () => {},
      areasOf: () => [],
      setAreas: () => {},
    },
    httpSchema.parse({ port: 0 }),
  );
  let next: string | null = null;
  const row = async (name: string, queries: Iterable<string>): Promise<string> => {
    const [wall, cpu]: [number[], number[]] = [[], []];
    for (const query of queries) {
      const [start, startCpu] = [performance.now(), process.cpuUsage()];
      const reply = await fetch(`${server.url}/api/incidents?${query}`);
      if (!reply.ok) throw new Error(`${query}: ${await reply.text()}`);
      ({ next } = (await reply.json()) as IncidentList);
      wall.push(performance.now() - start);
      const { user, system } = process.cpuUsage(startCpu);
      cpu.push((user + system) / 1000);
    }
    const figures = [quantile(wall, 0.5), quantile(wall, 0.99), Math.max(...wall), quantile(cpu, 0.99)];
    const verdict = figures[1]! < TARGET_MILLISECONDS ? 'met' : 'missed';
    return `| ${name} | ${wall.length} | ${figures.map((value) => value.toFixed(1)).join(' | ')} | ${verdict} |`;
  };
  function* deepPages(): Generator<string> {
    yield `to=${at(0.2)}`;
    for (let page = 1; page < 200 && next; page++) yield `cursor=${next}`;
  }
  const repeated = (queries: string[], times: number): string[] => Array(times).fill(queries).flat();

  await row('warming up', repeated([''], 5));
  console.log(`${COUNT} constructed incidents, ${(store.usage().storedBytes / 1e6).toFixed(0)} MB\n`);
  console.log(
    `| Query | Requests | Median ms | 99th ms | Slowest ms | 99th, CPU ms | 99th under ${TARGET_MILLISECONDS} ms |`,
  );
  console.log('|---|---|---|---|---|---|---|');
  console.log(await row('Newest page of 50', repeated([''], 200)));
  console.log(await row('Each filter alone', repeated(singles, 15)));
  console.log(await row('Every mix of filters', mixes));
  console.log(await row('Paging on from 80% deep', deepPages()));
  console.log(await row('Largest pages, of 500', repeated(['limit=500', `limit=500&to=${at(0.1)}`], 50)));
  await server.close();
  store.close();
} finally {
  rmSync(folder, { recursive: true });
}
