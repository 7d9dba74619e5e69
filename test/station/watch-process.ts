// `lapwing watch` as a process of its own, and a webhook receiver, for tests and benchmarks.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEMO_SCENE, simulateSky } from '../../src/lab/simulation/flight.js';
import { writeVideo } from '../../src/sources/video.js';
import type { IncidentRecord } from '../../src/station/http/wire.js';
import type { StationStatus } from '../../src/station/types.js';
import { freePort } from '../servers.js';

export const MAIN = join(import.meta.dirname, '../../dist/cli/main.js');

/** Gives the first truthy value. */
export async function until<T>(look: () => T | Promise<T>, patienceSeconds = 90): Promise<NonNullable<T>> {
  const deadline = performance.now() + patienceSeconds * 1000;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (performance.now() > deadline) throw new Error(`This never came true: ${look}`);
    await sleep(50);
  }
}

/** A simulated thermal clip, with a drone in view from `fromSeconds` on. */
export async function writeFlight(path: string, seconds: number, fromSeconds = 0): Promise<string> {
  const [, drone] = DEMO_SCENE.flights;
  const flight = {
    ...drone!,
    path: (time: number) => (time < fromSeconds ? undefined : drone!.path(time - fromSeconds + 3)),
  };
  const scene = { ...DEMO_SCENE, frameRateHz: 15, seconds, flights: [flight] };
  await writeVideo(path, scene, simulateSky(scene));
  return path;
}

export class WatchProcess {
  stdout = '';
  stderr = '';
  readonly child: ChildProcess;
  /** Its exit status, once its output has been read. */
  readonly exited: Promise<number | null>;

  /** `launcher` is a command that runs what follows it. */
  constructor(args: readonly string[], { env = {}, launcher = [] as string[] } = {}) {
    const [program, ...rest] = [...launcher, process.execPath, MAIN, 'watch', ...args];
    this.child = spawn(program!, rest, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child.stdout!.setEncoding('utf8').on('data', (more) => (this.stdout += more));
    this.child.stderr!.setEncoding('utf8').on('data', (more) => (this.stderr += more));
    const kill = () => this.child.kill('SIGKILL');
    process.once('exit', kill);
    this.exited = once(this.child, 'close').then(([status]) => process.off('exit', kill) && status);
  }

  /** With `--json`. */
  get announced(): IncidentRecord[] {
    const lines = this.stdout.split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'incident');
  }

  url(): Promise<string> {
    return until(() => {
      if (this.child.exitCode !== null) throw new Error(`The station stopped:\n${this.stderr}`);
      return /http:\/\/127\.0\.0\.1:\d+/.exec(this.stdout)?.[0];
    });
  }

  async get(path: string): Promise<Response> {
    return fetch(`${await this.url()}${path}`);
  }

  async status(): Promise<StationStatus> {
    return (await this.get('/api/status')).json();
  }

  /** Newest first. */
  async incidents(): Promise<IncidentRecord[]> {
    return (await (await this.get('/api/incidents?limit=500')).json()).incidents;
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}

export async function startReceiver() {
  const port = await freePort();
  const received: { readonly id: string; readonly isSigned: boolean; readonly record: IncidentRecord }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (!body) return;
    const { 'webhook-id': id, 'webhook-signature': signature } = request.headers;
    received.push({ id: String(id), isSigned: signature !== undefined, record: JSON.parse(body) });
    response.end();
  }).unref();
  const start = () => once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  await start();
  /** Each announcement once, as a receiver that goes by their ids would have them. */
  const distinct = () => [...new Map(received.map(({ id, record }) => [id, record])).values()];
  return { url: `http://127.0.0.1:${port}/`, received, distinct, start, stop };
}
