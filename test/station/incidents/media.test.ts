import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { MediaKeeper } from '../../../src/station/incidents/media.js';
import { scratchFolder } from '../../sources/media.js';
import { droneReport, openRecord, quietLog, seeing } from '../reports.js';

const at = scratchFolder();
const now = () => Date.now() / 1000;
const cameras = Array.from({ length: 24 }, (_, place) =>
  seeing(`cam-${place}`, { view: { azimuthDegrees: 15 * place, widthDegrees: 20 }, width: 320, height: 256 }),
);
const saved = async () => ({ byteCount: 1, startSeconds: now() });
let record: ReturnType<typeof openRecord>;
let media: MediaKeeper;
let sensing: Parameters<MediaKeeper['follow']>[1];

beforeEach(({ task }) => {
  record = openRecord(at(task.id));
  media = new MediaKeeper({ ...record, dataFolder: at(task.id), log: quietLog });
  sensing = {
    states: () => [...cameras, seeing('mic', { sensor: 'audio' })],
    snapshot: vi.fn(saved),
    record: vi.fn(() => ({ finish: saved })),
  };
  record.events.on('incident', (_, incident) => queueMicrotask(() => media.follow(incident, sensing)));
});
afterEach(() => record.store.close());

async function sense(source, sight = {}) {
  await record.recorder.takeLocal(droneReport(source, now(), { sinceSeconds: now() - 1, ...sight }));
  await record.recorder.settle();
}
async function storedMedia(kind) {
  await record.recorder.endIncidents();
  await media.close();
  return record.incidents()[0].media.flatMap((each) => (each.kind === kind ? each.source : []));
}

it('records each camera that saw it, from 5 s before it first did, and no other', async () => {
  const sinceSeconds = now() - 2;
  for (const source of ['cam-3', 'cam-3', 'cam-9']) await sense(source, { sinceSeconds });
  expect(await storedMedia('clip')).toEqual(['cam-3', 'cam-9']);
  expect(await storedMedia('snapshot')).toEqual(['cam-3', 'cam-9']);
  expect(sensing.record).toHaveBeenCalledWith('cam-3', sinceSeconds - 5, expect.stringMatching(/\.mp4$/));
});

it('adds the two cameras that face a sound, and pictures one again once it sees the drone', async () => {
  for (const azimuthDegrees of [353, 100]) await sense('mic', { sensor: 'audio', bearing: { azimuthDegrees } });
  await sense('cam-0');
  expect((await storedMedia('clip')).sort()).toEqual(['cam-0', 'cam-23', 'mic']);
  expect((await storedMedia('snapshot')).sort()).toEqual(['cam-0', 'cam-0', 'cam-23', 'mic']);
});

it('gives a camera that was recorded for a sound a fresh clip if the drone comes into view much later', async () => {
  await sense('mic', { sensor: 'audio', sinceSeconds: now() - 180 });
  const sinceSeconds = now() - 1;
  await sense('cam-0', { sinceSeconds });
  expect(sensing.record).toHaveBeenLastCalledWith('cam-0', sinceSeconds - 5, expect.anything());
  expect((await storedMedia('clip')).sort()).toEqual(['cam-0', 'cam-0', 'cam-1', 'mic']);
});

it('starts nothing once it is closed, though a hub leaves its incident open', async () => {
  await sense('cam-1');
  await media.close();
  expect(record.incidents()[0]).toMatchObject({ state: 'open', media: [{ kind: 'snapshot' }, { kind: 'clip' }] });
  expect(sensing.record).toHaveBeenCalledOnce();
});

it('starts another clip when a camera comes back during the incident, up to five', async () => {
  await sense('cam-1');
  const clipCounts = [];
  for (let restartCount = 0; restartCount < 7; restartCount++) {
    for (const status of ['seeing', 'seeing', 'blind']) {
      sensing.states = () => [seeing('cam-1', { status, restartCount: restartCount + Number(status === 'blind') })];
      media.follow(record.incidents()[0], sensing);
    }
    clipCounts.push(sensing.record.mock.calls.length);
  }
  expect(clipCounts).toEqual([1, 2, 3, 4, 5, 5, 5]);
  expect(await storedMedia('clip')).toHaveLength(5);
});

it('shows a clip that could not be written as a warning, and keeps the incident', async () => {
  sensing.record = () => ({ finish: () => Promise.reject(new Error('no space left on device')) });
  await sense('cam-1');
  expect(await storedMedia('clip')).toEqual([]);
  expect(media.warnings()).toEqual(['A clip from cam-1 could not be stored: no space left on device']);
  expect(record.announced()).toEqual(['opened', 'ended']);
});
