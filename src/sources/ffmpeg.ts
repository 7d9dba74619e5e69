import { type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { InputError } from '../core/errors.js';

const INSTALL_COMMANDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install ffmpeg',
  win32: 'winget install Gyan.FFmpeg',
};

/** A shell's exit status for a program that it cannot find. */
const NOT_FOUND = 127;

export type Spawn = (
  program: string,
  args: string[],
  options: SpawnOptionsWithoutStdio,
) => ChildProcessWithoutNullStreams;

/** Names a file so that FFmpeg cannot take it for an option or a protocol. */
export function fileArgument(path: string): string {
  return `file:${resolve(path)}`;
}

/** One run of the system's FFmpeg. */
export class Ffmpeg {
  readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<number | null>;
  private startError: NodeJS.ErrnoException | undefined;
  private firstError: string | undefined;

  /** `onLog` gets each line that FFmpeg prints, with its level in brackets. */
  constructor(args: readonly string[], onLog?: (line: string) => void, start: Spawn = spawn) {
    this.child = start('ffmpeg', ['-hide_banner', '-nostdin', '-nostats', '-loglevel', 'level+info', ...args], {
      env: { ...process.env, AV_LOG_FORCE_NOCOLOR: '1' },
      windowsHide: true,
    });
    this.child.on('error', (error) => {
      this.startError = error;
    });
    this.closed = new Promise((done) => this.child.on('close', done));
    createInterface({ input: this.child.stderr }).on('line', (line) => {
      this.firstError ??= /\[(?:error|fatal)\] (.+)/.exec(line)?.[1];
      onLog?.(line);
    });
  }

  /** Waits for the end, and returns FFmpeg's own reason if it failed. */
  async failure(): Promise<string | undefined> {
    const status = await this.closed;
    if (this.startError?.code === 'ENOENT' || status === NOT_FOUND) {
      const command = INSTALL_COMMANDS[process.platform] ?? 'sudo apt install ffmpeg';
      throw new InputError(`FFmpeg is not installed, or not on the PATH. Install it with: ${command}`);
    }
    if (this.startError) throw this.startError;
    if (status === 0) return undefined;
    return this.firstError ?? `FFmpeg was stopped (${this.child.signalCode ?? `status ${status}`})`;
  }

  /** Ends the process if it still runs, and waits until it is gone. */
  async stop(): Promise<void> {
    this.kill();
    this.child.stdout.destroy();
    await this.closed;
  }

  protected kill(): void {
    this.child.kill('SIGKILL');
  }
}
