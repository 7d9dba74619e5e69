// A station without sensors: a real store and real outputs, and incidents made to order.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';
import { outputsSchema } from '../../../src/station/outputs/config.js';
import { type Outputs, startOutputs } from '../../../src/station/outputs/outputs.js';
import { Store } from '../../../src/station/store/store.js';
import type { SourceState, StationEvents, StationIncident, StationStatus } from '../../../src/station/types.js';

export const HERE = { latitudeDegrees: 52.1, longitudeDegrees: -0.5 };
export const QUICK = { timeoutSeconds: 20, firstRetrySeconds: 0.02, longestRetrySeconds: 0.1 };
export const SOURCE: SourceState = {
  ...{ name: 'gate', sensor: 'thermal', status: 'seeing', sinceSeconds: 0 },
  ...{ readCount: 1, droppedCount: 0, restartCount: 0 },
};

export const until = <T>(check: () => T) => vi.waitFor(check, { timeout: 40_000, interval: 10 });

export function incidentNow(changes: Partial<StationIncident> = {}): StationIncident {
  const now = changes.endSeconds ?? Date.now() / 1000;
  return {
    ...{ type: 'incident', id: randomUUID(), state: 'open', isLate: false, score: 0.93, sensors: ['thermal'] },
    ...{ startSeconds: now - 2, alertedSeconds: now - 1, endSeconds: now, bearings: [], position: undefined },
    tracks: [3],
    reasons: ['thermal track 3, drone 0.93 for 2.0 s'],
    witnesses: [{ sensor: 'thermal', source: 'gate', sinceSeconds: now - 2, lastSeconds: now, score: 0.93 }],
    ...changes,
  };
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'lapwing-outputs-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export class BareStation {
  readonly events = new EventEmitter<StationEvents>();
  readonly folder = scratchFolder();
  store = Store.open(this.folder);
  status: StationStatus = { sky: 'clear', name: 'yard', position: HERE, sources: [SOURCE], warnings: [] };
  logged = '';
  outputs: Outputs | undefined;

  constructor(private readonly config: unknown) {
    onTestFinished(async () => {
      await this.outputs?.close();
      this.store.close();
    });
  }

  async start(patience = QUICK): Promise<this> {
    const log = pino({}, { write: (line) => (this.logged += line) });
    const context = { store: this.store, events: this.events, status: () => this.status, log };
    this.outputs = await startOutputs(outputsSchema.parse(this.config), context, patience);
    return this;
  }

  async restart(): Promise<void> {
    await this.outputs?.close();
    this.store.close();
    this.store = Store.open(this.folder);
    await this.start();
  }

  get warnings(): string {
    return this.outputs!.warnings().join('\n');
  }

  open(changes: Partial<StationIncident> = {}): StationIncident {
    return this.announce('opened', incidentNow(changes));
  }

  end(incident: StationIncident): StationIncident {
    return this.announce('ended', { ...incident, state: 'ended' });
  }

  show(changes: Partial<StationStatus>): void {
    this.status = { ...this.status, ...changes };
    this.events.emit('status', this.status);
  }

  private announce(event: 'opened' | 'ended', incident: StationIncident): StationIncident {
    this.events.emit('incident', event, this.store.save(incident, event));
    return incident;
  }
}

export function lacksOpenSsl(): boolean {
  if (!spawnSync('openssl', ['version']).error) return false;
  console.warn('Skipping the tests of TLS, which need openssl to make certificates.');
  return true;
}

/** An authority, a server certificate for the name `takserver`, and a client's as PEM and as .p12. */
export function makeCertificates(): (name: string) => string {
  const cwd = scratchFolder();
  const openssl = (args: string) => execFileSync('openssl', args.split(' '), { cwd, stdio: 'ignore' });
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
  openssl(`req -x509 ${newKey} -keyout ca.key -out ca.pem -subj /CN=authority -days 2`);
  for (const name of ['takserver', 'client']) {
    writeFileSync(join(cwd, 'names'), `subjectAltName=DNS:${name}`);
    openssl(`req ${newKey} -keyout ${name}.key -out request -subj /CN=${name}`);
    openssl(`x509 -req -in request -CA ca.pem -CAkey ca.key -CAcreateserial -extfile names -days 2 -out ${name}.pem`);
  }
  openssl('pkcs12 -export -in client.pem -inkey client.key -passout pass:phrase -out client.p12');
  return (name) => join(cwd, name);
}
