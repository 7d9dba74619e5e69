import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { cue, incident, START, source } from '../store/incidents.js';
import { served } from './served.js';

describe('incidents', () => {
  it('are listed in pages that new ones do not disturb', async () => {
    const { store, call } = await served();
    for (const place of [0, 1, 2]) store.save(incident(`${place}`, { startSeconds: START + place + 0.1234 }));
    const { json: first } = await call('/api/incidents?limit=2');
    store.save(incident('3', { startSeconds: START + 3, state: 'open' }));
    const { json: second } = await call(`/api/incidents?limit=2&cursor=${first.next}`);
    expect([...first.incidents, ...second.incidents].map(({ id }) => id)).toEqual(['2', '1', '0']);
    expect(second.next).toBeNull();
    const from = new Date((START + 3) * 1000).toISOString();
    expect((await call(`/api/incidents?from=${from}&minScore=0.57`)).json.incidents).toMatchObject([
      { id: '3', end: null },
    ]);
  });

  it('come with their paths, and take acknowledgements and marks', async () => {
    const { store, station, call } = await served();
    const updates = [];
    station.events.on('incident', (event, { mark }) => updates.push(`${event} ${mark}`));
    store.save(incident('a'));
    store.addTrackPoints('a', [cue(START), cue(START + 1), cue(START, { track: 4 })]);
    expect((await call('/api/incidents/a/acknowledge', { method: 'POST' })).json.acknowledged).toBeTypeOf('number');
    for (const mark of ['false', null]) {
      expect((await call('/api/incidents/a/mark', { method: 'PUT', json: { mark } })).json.mark).toBe(mark);
    }
    expect(updates).toEqual(['updated undefined', 'updated false', 'updated undefined']);
    expect((await call('/api/incidents/a')).json).toMatchObject({
      paths: [
        { source: 'roof', track: 3, alarming: true, points: [{ time: START, box: [10, 20, 8, 6] }, {}] },
        { track: 4, alarming: false },
      ],
      actions: [{ action: 'acknowledged', who: '127.0.0.1' }, { action: 'marked false' }, { action: 'unmarked' }],
    });
  });

  it('serve their own media, in ranges, and no other file', async () => {
    const { store, addFile, call } = await served();
    for (const id of ['a', 'b']) store.save(incident(id));
    addFile('a', 'é 100%.mp4', '0123456789');
    const [{ url }] = (await call('/api/incidents/a')).json.media;
    const headers = { 'content-type': 'video/mp4', 'content-range': 'bytes 2-4/10' };
    expect(await call(url, { headers: { range: 'bytes=2-4' } })).toMatchObject({ status: 206, text: '234', headers });
    expect((await call(url, { headers: { range: 'bytes=50-' } })).status).toBe(416);
    const others = [
      url.replace('/a/', '/b/'),
      '/api/incidents/a/media/..%2F..%2Flapwing.sqlite',
      '/..%2F..%2Fpackage.json',
      '/../../package.json',
    ];
    for (const path of others) expect((await call(path)).status).toBe(404);
  });

  it('export as CSV in which no text can become a formula', async () => {
    const { store, call } = await served();
    for (let place = 0; place < 205; place++) store.save(incident(`${place}`, { startSeconds: START - 1 - place }));
    const position = { latitudeDegrees: -33.9, longitudeDegrees: 18.4 };
    store.save(incident('a', { sources: { '=1+1': 'rf' }, reasons: ['é, "x";=2+2\n@SUM(1)'], position }));
    const { text, headers } = await call('/api/incidents.csv');
    const rows = parse(text, { columns: true, bom: true });
    expect(headers['content-type']).toBe('text/csv; charset=utf-8');
    expect(rows).toHaveLength(206);
    expect(rows[0]).toMatchObject({
      start_utc: '2027-01-15 08:00:00',
      sources: "'=1+1",
      reasons: `é, "x";'=2+2\n'@SUM(1)`,
      latitude: '-33.9',
    });
    expect(parse((await call('/api/incidents.csv?sensor=rf')).text)).toHaveLength(2);
  });
});

it('is healthy only while every source sees, even during an incident', async () => {
  const { status, call } = await served();
  expect(await call('/api/health')).toMatchObject({ status: 200, json: { status: 'seeing' } });
  status.sky = 'drone';
  for (const sources of [
    [],
    ...['blind', 'starting', 'ended'].map((status) => [source('a'), source('b', { status })]),
  ]) {
    status.sources = sources;
    expect(await call('/api/health')).toMatchObject({ status: 503, json: { status: 'blind' } });
  }
  Object.assign(status, { sources: [source('north/mast')], unheardNodes: ['south'] });
  expect(await call('/api/health')).toMatchObject({ status: 503, json: { status: 'blind' } });
});

it("puts no camera's password in a reply or the log", async () => {
  const { status, store, station, call, logged } = await served();
  const problem = 'rtsp://admin:hunter2@camera/live refused';
  Object.assign(status, { sources: [source('roof', { status: 'blind', problem })], warnings: [problem] });
  store.addHealth(status.sources[0]);
  station.areasOf = () => {
    throw new InputError(problem);
  };
  for (const path of ['/api/status', '/api/health-log', '/api/sources/roof/areas']) {
    const { text } = await call(path);
    expect(text).toContain('rtsp://camera/live');
    expect(text).not.toContain('hunter2');
  }
  station.status = () => {
    throw new Error(problem);
  };
  expect(await call('/api/status')).toMatchObject({ status: 500, json: { error: expect.stringContaining('its log') } });
  expect(logged.join()).toContain('rtsp://camera/live');
  expect(logged.join()).not.toContain('hunter2');
});

it("sets a camera's areas", async () => {
  const { call } = await served();
  const points = [0, 0.5, 1].map((x) => ({ x, y: x * x }));
  const put = { method: 'PUT', json: { areas: [{ kind: 'mask', name: '<b>road', points }] } };
  expect((await call('/api/sources/north%2Fgate/areas', put)).status).toBe(200);
  expect((await call('/api/sources/north%2Fgate/areas')).json).toEqual(put.json);
  expect((await call('/api/sources/yard/areas', put)).json.error).toMatch('only a camera');
  expect((await call('/api/sources/nothing/areas', put)).status).toBe(404);
  points[1].x = 320;
  expect((await call('/api/sources/roof/areas', put)).json.error).toMatch(/^areas.0.points.1.x: /);
});

it('says in JSON what is wrong with a request', async () => {
  const { call } = await served();
  const put = (body, type = 'application/json') => ({ method: 'PUT', body, headers: { 'content-type': type } });
  for (const [path, options, status, message] of [
    ['/api/incidents?limit=501', {}, 400, /^limit: .*500/],
    ['/api/incidents?from=', {}, 400, /^from: expected Unix seconds/],
    ['/api/incidents?from=2027-01-01T10:00', {}, 400, /^from: expected Unix seconds/],
    ['/api/incidents?minScore=0.955', {}, 400, /^minScore: .*0.01/],
    ['/api/incidents?cursor=x', {}, 400, /^cursor: expected the "next"/],
    ['/api/incidents?senser=rf', {}, 400, /senser/],
    ['/api/incidents/none', {}, 404, /no such incident/],
    ['/api/incidents/%E0', {}, 400, /not a valid url/],
    ['/api/nothing', {}, 404, /no such route/],
    ['/api/incidents', { method: 'DELETE' }, 404, /no such route/],
    ['/api/incidents/a/mark', put('{'), 400, /not valid JSON/],
    ['/api/incidents/a/mark', put('{"mark":true}'), 400, /^mark: /],
    ['/api/incidents/a/mark', put('mark=true', 'text/plain'), 415, /as JSON/],
    ['/api/incidents/a/mark', put(' '.repeat(2 ** 19 + 1)), 413, /limit of 512 KiB/],
  ]) {
    expect(await call(path, options), path).toMatchObject({ status, json: { error: expect.stringMatching(message) } });
  }
});

it('gives metrics to Prometheus', async () => {
  const { status, station, store, call } = await served();
  status.sources.push(source('a "b"', { status: 'blind' }));
  station.events.emit('incident', 'opened', store.save(incident('a', { state: 'open' })));
  await call('/metrics');
  expect((await call('/metrics')).text.split('\n')).toEqual(
    expect.arrayContaining([
      'lapwing_sky{state="clear"} 1',
      'lapwing_incidents_opened_total 1',
      'lapwing_open_incidents 1',
      'lapwing_source_seeing{source="a \\"b\\"",sensor="thermal"} 0',
      'lapwing_source_drops_total{source="roof",sensor="thermal"} 2',
      '# TYPE process_resident_memory_bytes gauge',
    ]),
  );
});

it('describes itself in OpenAPI', async () => {
  const { openapi, paths } = (await (await served()).call('/api/openapi.json')).json;
  const list = paths['/api/incidents'].get;
  expect(openapi).toBe('3.1.0');
  expect(list.parameters.map(({ name }) => name)).toEqual(expect.arrayContaining(['from', 'mark', 'cursor']));
  expect(list.parameters.filter(({ required }) => required)).toEqual([]);
  expect(list.responses[200].content['application/json'].schema.properties.incidents.items.required).toContain('end');
  expect(paths['/api/analyses'].post.requestBody.content).toHaveProperty('application/octet-stream');
  expect(paths['/api/incidents.csv'].get.responses[200].content).toHaveProperty('text/csv');
});
