// Measures a whole command from outside, with its threads and child processes. Needs bash and ps.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

export type Command = readonly [program: string, ...args: string[]];

const SAMPLE_EVERY_MS = 50;

export function lapwing(...args: readonly string[]): Command {
  return [process.execPath, join(import.meta.dirname, '../dist/cli/main.js'), ...args];
}

/** Runs a task of library.js. */
export function library(task: 'detect' | 'evaluate' | 'train', ...args: readonly unknown[]): Command {
  return [process.execPath, join(import.meta.dirname, 'library.js'), task, JSON.stringify(args)];
}

export function outputOf([program, ...args]: Command): string {
  return execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: ['ignore', 'pipe', 'inherit'] });
}

export function ffmpeg(...args: readonly (string | number)[]): void {
  outputOf(['ffmpeg', '-v', 'error', '-y', ...args.map(String)]);
}

/** User and system time. Node cannot ask for its children's, so the shell's `times` does. */
export function timed(command: Command): { cpuMilliseconds: number; lines: string[] } {
  const lines = succeed(['bash', '-c', '"$@" && times', 'bash', ...command])
    .trim()
    .split('\n');
  const [, childrenLine] = lines.splice(-2);
  const [user, system] = [...childrenLine!.matchAll(/(\d+)m(\d+)[.,](\d{3})s/g)].map(
    ([, minutes, seconds, milliseconds]) => Number(minutes) * 60_000 + Number(seconds) * 1000 + Number(milliseconds),
  );
  return { cpuMilliseconds: user! + system!, lines };
}

/** Of this process alone. */
export async function cpuMillisecondsOf(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  return cpuMillisecondsSince(before);
}

export function cpuMillisecondsSince(before: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export function wallMilliseconds(command: Command): number {
  const start = performance.now();
  succeed(command);
  return performance.now() - start;
}

/** The highest sampled sum of resident memory. A page that two processes share counts twice. */
export async function peakMegabytes([program, ...args]: Command): Promise<number> {
  const child = spawn(program, args, { stdio: 'ignore' });
  await once(child, 'spawn');
  let peakKibibytes = 0;
  while (child.exitCode === null && child.signalCode === null) {
    peakKibibytes = Math.max(peakKibibytes, residentKibibytes(child.pid!));
    await setTimeout(SAMPLE_EVERY_MS);
  }
  if (child.exitCode !== 0) throw new Error(`This failed: ${[program, ...args].join(' ')}`);
  return (peakKibibytes * 1024) / 1e6;
}

export function residentKibibytes(root: number): number {
  const lines = outputOf(['ps', '-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'rss=']).trim().split('\n');
  const processes = lines.map((line) => line.trim().split(/\s+/).map(Number) as [number, number, number]);
  const family = new Set([root]);
  for (const member of family) for (const [pid, parent] of processes) if (parent === member) family.add(pid);
  return processes.reduce((total, [pid, , kibibytes]) => total + (family.has(pid) ? kibibytes : 0), 0);
}

/** A command that fails early would look fast, so it ends the run. */
function succeed([program, ...args]: Command): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (status !== 0) throw new Error(`This failed: ${[program, ...args].join(' ')}\n${error?.message ?? stderr}`);
  return stdout;
}
