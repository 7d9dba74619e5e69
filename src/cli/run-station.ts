import { EventEmitter, once } from 'node:events';
import { pino } from 'pino';
import type { SiteInput } from '../station/site/schema.js';
import type { StationEvents } from '../station/types.js';
import { Interrupted, interruptibly } from './interruption.js';
import { StationPrinter } from './station-printer.js';

/** Runs a station and prints what happens, until it is told to stop. That is how it ends, so it is no failure. */
export async function runStation(site: SiteInput, { json = false } = {}): Promise<void> {
  const printer = new StationPrinter(json);
  const events = new EventEmitter<StationEvents>();
  const log = pino({ level: 'warn' }, { write: (line) => printer.logged(JSON.parse(line)) });
  // Its log may lie on the disk that fills.
  process.stderr.on('error', () => {});
  try {
    await interruptibly(
      async (signal) => {
        const { startStation } = await import('../station/station.js');
        events.on('incident', (event, incident) => printer.incident(event, incident));
        const station = await startStation(site, { log, events });
        printer.listening(station.url);
        events.on('status', (status) => printer.status(status));
        if (!signal.aborted) await once(signal, 'abort');
        await station.close();
      },
      { outlivesOutput: true },
    );
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  }
}
