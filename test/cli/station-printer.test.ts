import { expect, it, vi } from 'vitest';
import { StationPrinter } from '../../src/cli/station-printer.js';
import { scratchFolder } from '../sources/media.js';
import { droneReport, openRecord } from '../station/reports.js';

const at = scratchFolder();

it('tells once of an incident that was open before a restart, and not again of one that it announced', async () => {
  const record = openRecord(at('data'));
  const nowSeconds = Date.now() / 1000;
  await record.recorder.takeLocal(droneReport('gate', nowSeconds, { sinceSeconds: nowSeconds - 1 }));
  const [incident] = record.incidents();
  record.store.close();
  const printedBy = (events) => {
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    const printer = new StationPrinter(false);
    for (const event of events) printer.incident(event, incident);
    const lines = log.mock.calls.flat();
    log.mockRestore();
    return lines;
  };
  expect(printedBy(['updated', 'updated'])).toEqual([expect.stringContaining('DRONE, still: ')]);
  expect(printedBy(['opened', 'updated'])).toEqual([expect.stringContaining('DRONE: ')]);
});
