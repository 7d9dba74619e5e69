// Turns pan-tilt cameras towards what other sensors have found. See docs/cueing.md.

import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import { InputError } from '../../core/errors.js';
import { isCamera } from '../../core/evidence.js';
import { Contact, PARTING_SECONDS, PATIENCE, type Patience, within } from '../outputs/contact.js';
import { type Endpoint, endpointOf } from '../outputs/endpoint.js';
import type { Outputs } from '../outputs/outputs.js';
import type { SensorReport, SourceState, StationEvents, StationStatus } from '../types.js';
import type { CueingConfig } from './config.js';
import type { Head } from './head.js';
import { Pilot, STEP_SECONDS } from './pilot.js';

export interface CueingContext {
  readonly events: EventEmitter<StationEvents>;
  readonly status: () => StationStatus;
  readonly log: Logger;
  /** Keeps a source's next pictures from its detector, which then starts afresh. */
  readonly skipPictures: (source: string, seconds: number) => void;
}

export async function startCueing(
  configs: readonly CueingConfig[],
  context: CueingContext,
  patience: Patience = { ...PATIENCE, timeoutSeconds: 3 },
): Promise<Outputs> {
  const endpoints = configs.map((config) => {
    checkSource(config.source, context.status().sources);
    if (configs.some((other) => other !== config && other.source === config.source))
      throw new InputError(`cueing: ${config.source} is listed twice`);
    return endpointOf(config);
  });
  const cameras = await Promise.all(configs.map((config, index) => run(config, endpoints[index]!, context, patience)));
  return {
    warnings: () => cameras.flatMap((camera) => camera.warnings()),
    close: async (): Promise<void> => {
      await Promise.all(cameras.map((camera) => camera.close()));
    },
  };
}

function checkSource(name: string, sources: readonly SourceState[]): void {
  const source = sources.find((one) => one.name === name && one.node === undefined);
  if (!isCamera(source?.sensor)) throw new InputError(`cueing: there is no thermal or visible source named ${name}`);
  if (source?.view) throw new InputError(`cueing: ${name} has a pose, which would give wrong bearings once it turns`);
}

async function run(
  config: CueingConfig,
  endpoint: Endpoint,
  context: CueingContext,
  patience: Patience,
): Promise<Outputs> {
  const { Head } = await import('./head.js');
  const { events, status, log, skipPictures } = context;
  const label = `Camera ${config.source} at ${endpoint.origin}`;
  const contact = new Contact(label, log, patience);
  let head: Head | undefined;
  let pilot: Pilot | undefined;
  const hear = (report: SensorReport): void => pilot?.hear(report);
  events.on('report', hear);
  const running = contact.keep(async () => {
    head = new Head(endpoint, config, patience.timeoutSeconds);
    try {
      await head.connect();
      pilot = new Pilot(
        head,
        config,
        () => Date.now() / 1000,
        (seconds) => skipPictures(config.source, seconds),
      );
      while (!contact.isStopping) {
        const next = contact.pause(STEP_SECONDS);
        const { sources, position } = status();
        const source = sources.find(({ name }) => name === config.source);
        await pilot.step({ ...source, position: source?.position ?? position });
        contact.noteWorking();
        await next;
      }
      await pilot.goHome();
    } finally {
      pilot = undefined;
      head.destroy();
    }
  });
  return {
    warnings: () => [contact.warning ?? (pilot?.problem ? `${label}: ${pilot.problem}` : [])].flat(),
    close: async (): Promise<void> => {
      events.off('report', hear);
      contact.stop();
      await within(PARTING_SECONDS, running).catch(() => {});
      head?.destroy();
    },
  };
}
