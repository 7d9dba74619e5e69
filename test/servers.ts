// Real servers for tests and benchmarks, each on a loopback port of its own.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { findServer } from '../scripts/programs.js';

type Program = 'mediamtx' | 'mosquitto' | 'nats-server';

/** For `describe.skipIf(lacks('mosquitto'))`. It says why the tests are skipped. */
export function lacks(program: Program): boolean {
  if (findServer(program)) return false;
  console.warn(`Skipping the tests that need ${program}, which is not installed.`);
  return true;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export class Server {
  /** All that it has printed. */
  output = '';
  readonly url: string;
  readonly folder = mkdtempSync(join(tmpdir(), 'lapwing-server-'));
  private child: ChildProcess | undefined;
  private args: string[] = [];

  private constructor(
    private readonly program: Program,
    scheme: string,
    readonly port: number,
  ) {
    this.url = `${scheme}://127.0.0.1:${port}`;
  }

  static async start(program: Program, scheme: string, configOf: (server: Server) => string): Promise<Server> {
    const server = new Server(program, scheme, await freePort());
    const path = join(server.folder, program === 'mediamtx' ? 'config.yml' : 'server.conf');
    writeFileSync(path, configOf(server));
    server.args = program === 'mediamtx' ? [path] : ['-c', path];
    await server.restart();
    return server;
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Its port and stored data stay for a restart. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    const { child } = this;
    if (child?.kill(signal)) await once(child, 'exit');
  }

  /** Kills it if it runs, starts it, and waits until it listens. */
  async restart(): Promise<void> {
    await this.kill();
    const child = spawn(findServer(this.program) ?? this.program, this.args, { cwd: this.folder });
    this.child = child;
    const killChild = (): boolean => child.kill('SIGKILL');
    process.once('exit', killChild);
    child.once('close', () => process.off('exit', killChild));
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (this.output += text));
    await once(child, 'spawn');
    while (!(await isListening(this.port))) {
      if (child.exitCode !== null) throw new Error(`${this.program} did not start:\n${this.output}`);
      await sleep(20);
    }
  }

  /** Kills it and removes its data. */
  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** RTSP over TCP only. Anyone may publish or read any path, unless `config` says otherwise. */
export function startMediaMtx(config: object = {}): Promise<Server> {
  const off = { rtmp: false, hls: false, webrtc: false, srt: false };
  return Server.start('mediamtx', 'rtsp', ({ port }) =>
    stringify({
      ...off,
      rtspAddress: `127.0.0.1:${port}`,
      rtspTransports: ['tcp'],
      paths: { all_others: {} },
      ...config,
    }),
  );
}

/** `config` is more lines for its listener. */
export function startMosquitto(config = 'allow_anonymous true'): Promise<Server> {
  // Started by root, it would become another user, who cannot read the test's files.
  const user = `user ${userInfo().username}`;
  return Server.start('mosquitto', 'mqtt', ({ port, folder }) =>
    [user, `persistence_location ${folder}/`, `listener ${port} 127.0.0.1`, config, ''].join('\n'),
  );
}

/** With JetStream. `config` is more lines for its configuration file. */
export function startNats(config = ''): Promise<Server> {
  return Server.start('nats-server', 'nats', ({ port, folder }) =>
    [`listen: "127.0.0.1:${port}"`, `jetstream { store_dir: ${JSON.stringify(folder)} }`, config, ''].join('\n'),
  );
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
