import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { SourceState, StationEvents } from '../types.js';
import { type Api, contentOf, replies } from './api.js';
import type { StationFace } from './face.js';

const SOURCE_COUNTERS = {
  lapwing_source_reads_total: { key: 'readCount', help: 'Frames, or chunks of samples, that were read' },
  lapwing_source_drops_total: { key: 'droppedCount', help: 'Frames or chunks dropped under overload' },
  lapwing_source_restarts_total: { key: 'restartCount', help: 'Times that the source was started again' },
} as const satisfies Record<string, { key: keyof SourceState; help: string }>;

/** One set for the process: its collectors cannot be stopped. */
let processMetrics: Registry | undefined;

export function metricsRoute(api: Api, station: StationFace): void {
  let endedCount = 0;
  let openedCount = 0;
  const count = (event: StationEvents['incident'][0]): void => {
    if (event === 'opened') openedCount++;
    if (event === 'ended') endedCount++;
  };
  station.events.on('incident', count);
  api.addHook('onClose', async () => {
    station.events.off('incident', count);
  });

  const response = replies({ 200: contentOf('text/plain', "Prometheus's text format") });
  api.get('/metrics', { schema: { summary: 'Metrics', response } }, async (_, reply) => {
    if (!processMetrics) {
      processMetrics = new Registry();
      collectDefaultMetrics({ register: processMetrics });
    }
    const registry = Registry.merge([processMetrics]);
    const registers = [registry];
    const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
      new Gauge({ name: `lapwing_${name}`, help, labelNames, registers });
    const { sky, sources, warnings, skippedMessages = {} } = station.status();
    const { storedBytes, freeBytes } = station.store.usage();

    const skyGauge = gauge('sky', '1 for the present state', 'state');
    for (const state of ['clear', 'drone', 'blind']) skyGauge.set({ state }, Number(sky === state));
    gauge('warnings', 'Faults of the station itself').set(warnings.length);
    gauge('open_incidents', 'Incidents that have not ended').set(station.store.openIncidents().length);
    gauge('stored_bytes', 'Records and media').set(storedBytes);
    gauge('disk_free_bytes', 'On the disk of the data folder').set(freeBytes);
    new Counter({ name: 'lapwing_incidents_opened_total', help: 'Alarms raised', registers }).inc(openedCount);
    new Counter({ name: 'lapwing_incidents_ended_total', help: 'Late ones included', registers }).inc(endedCount);

    const help = 'Messages from nodes that a hub could not use';
    const skipped = new Counter({ name: 'lapwing_skipped_messages_total', help, labelNames: ['reason'], registers });
    for (const [reason, count] of Object.entries<number>(skippedMessages)) skipped.inc({ reason }, count);

    const seeing = gauge('source_seeing', '1 while the source can vouch for a clear sky', 'source', 'sensor');
    const offset = gauge('source_clock_offset_seconds', "How far its node's clock is ahead", 'source', 'sensor');
    for (const { name: source, sensor, status, clockOffsetSeconds } of sources) {
      seeing.set({ source, sensor }, Number(status === 'seeing'));
      if (clockOffsetSeconds !== undefined) offset.set({ source, sensor }, clockOffsetSeconds);
    }
    for (const [name, { key, help }] of Object.entries(SOURCE_COUNTERS)) {
      const counter = new Counter({ name, help, labelNames: ['source', 'sensor'], registers });
      for (const source of sources) counter.inc({ source: source.name, sensor: source.sensor }, source[key]);
    }
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
