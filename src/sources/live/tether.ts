// An FFmpeg that cannot outlive the thread that started it, however that ends and whatever FFmpeg is waiting for.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { setPriority } from 'node:os';
import type { Readable } from 'node:stream';
import { Ffmpeg, type Spawn } from '../ffmpeg.js';

/** Runs its arguments, lets go of their pipes, and kills them when descriptor 4 closes. */
const WARDEN = `trap '' INT TERM HUP; exec 5<&0
"$@" <&5 4<&- 5<&- &
exec <&- >&- 2>&- 3>&- 5<&-; read line <&4; kill -9 $!; wait $!`;
const BACKGROUND_NICENESS = 10;
/** Windows ends a program's children with it. */
const NEEDS_WARDEN = process.platform !== 'win32';

export interface TetherOptions {
  readonly onLog?: (line: string) => void;
  readonly readsStandardInput?: boolean;
  /** Text to give it on its standard input. */
  readonly script?: string | undefined;
  readonly inBackground?: boolean;
}

export class TetheredFfmpeg extends Ffmpeg {
  constructor(args: readonly string[], options: TetherOptions) {
    super(args, options.onLog, spawnerFor(options));
    const { stdin, stderr, pid } = this.child;
    // A broken pipe means that FFmpeg failed, and it gives the better reason.
    if (options.script) stdin.on('error', () => {}).end(options.script);
    // Its log closes as it exits, and the warden then has only its status to pass on.
    if (NEEDS_WARDEN) stderr.on('close', () => this.kill());
    else if (options.inBackground && pid) setPriority(pid, BACKGROUND_NICENESS);
  }

  /** What FFmpeg writes to `pipe:3`. */
  get secondOutput(): Readable {
    return this.child.stdio[3] as Readable;
  }

  override stop(): Promise<void> {
    this.secondOutput.destroy();
    return super.stop();
  }

  protected override kill(): void {
    if (NEEDS_WARDEN) this.child.stdio[4]!.destroy();
    else super.kill();
  }
}

function spawnerFor({ readsStandardInput, script, inBackground }: TetherOptions): Spawn {
  return (program, args, options): ChildProcessWithoutNullStreams => {
    const stdio = [readsStandardInput ? 'inherit' : script ? 'pipe' : 'ignore', 'pipe', 'pipe', 'pipe'] as const;
    const command = [...(inBackground ? ['nice', '-n', `${BACKGROUND_NICENESS}`] : []), program, ...args];
    // Detached, it is spared a terminal's Ctrl-C, which would read as a fault of the source.
    const child = NEEDS_WARDEN
      ? spawn('/bin/sh', ['-c', WARDEN, 'sh', ...command], { ...options, stdio: [...stdio, 'pipe'], detached: true })
      : spawn(program, args, { ...options, stdio: [...stdio] });
    return child as ChildProcessWithoutNullStreams;
  };
}
