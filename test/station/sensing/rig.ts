// Stand-ins for a site's hardware, on loopback, for tests and benchmarks.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '../../servers.js';
import { until } from '../watch-process.js';

/** Sends a file to MediaMTX over and over, at its real speed, under each of the paths. */
export async function publish(server: Server, file: string, paths: readonly string[]): Promise<ChildProcess> {
  const earlier = server.output.length;
  const outputs = paths.flatMap((path) => [
    '-c',
    'copy',
    '-f',
    'rtsp',
    '-rtsp_transport',
    'tcp',
    `${server.url}/${path}`,
  ]);
  const child = spawn('ffmpeg', ['-v', 'fatal', '-re', '-stream_loop', '-1', '-i', file, ...outputs], {
    stdio: 'ignore',
  });
  await until(() => paths.every((path) => server.output.includes(`is publishing to path '${path}'`, earlier)));
  return child;
}

/** Writes the bytes over and over at that rate, until the stream closes. */
export async function pour(stream: Writable, bytes: Uint8Array, bytesPerSecond: number): Promise<void> {
  stream.on('error', () => {});
  const step = 16 * Math.ceil(bytesPerSecond / 1600);
  const startMs = performance.now();
  for (let sent = 0; stream.writable; ) {
    const part = bytes.subarray(sent % bytes.length, (sent % bytes.length) + step);
    await new Promise((written) => stream.write(part, written));
    sent += part.length;
    const earlyMs = startMs + (1000 * sent) / bytesPerSecond - performance.now();
    if (earlyMs > 0) await sleep(earlyMs);
  }
}

export async function serveTcp(serve: (socket: Socket) => void) {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    serve(socket);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const hangUp = () => {
    for (const socket of sockets) socket.destroy();
  };
  return { port: (server.address() as AddressInfo).port, sockets, hangUp, close: () => server.close() && hangUp() };
}

/** Speaks rtl_tcp, and sends the unsigned samples at the rate that it is asked for. */
export async function serveRtlTcp(samples: Uint8Array) {
  const commands: [command: number, value: number][] = [];
  const server = await serveTcp((socket) => {
    socket.write(Buffer.from('RTL0\0\0\0\x05\0\0\0\x1d', 'latin1'));
    socket.on('readable', () => {
      for (let bytes = socket.read(5); bytes?.length === 5; bytes = socket.read(5)) {
        commands.push([bytes[0], bytes.readUInt32BE(1)]);
        if (bytes[0] === 2) void pour(socket, samples, 2 * bytes.readUInt32BE(1));
      }
    });
  });
  return { ...server, commands, url: `rtl_tcp://127.0.0.1:${server.port}` };
}

export function makePipe(path: string): string {
  execFileSync('mkfifo', [path]);
  return path;
}
