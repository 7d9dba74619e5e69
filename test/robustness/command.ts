import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { MAIN } from '../station/watch-process.js';

export const isWindows = process.platform === 'win32';

/** The command in a process group of its own, so that whatever it leaves running can be found. */
export function start(args, { cwd = undefined, launcher = [], nodeFlags = [] } = {}) {
  const [program, ...rest] = [...launcher, process.execPath, ...nodeFlags, MAIN, ...args];
  const child = spawn(program, rest, { cwd, detached: !isWindows });
  const said = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (more) => (said[name] += more));
  const ended = once(child, 'exit').then(async ([status]) => {
    const leftRunning = !isWindows && killGroup(child.pid);
    if (child.stdout.readable || child.stderr.readable) await once(child, 'close');
    return { status, leftRunning, ...said };
  });
  return { child, said, ended };
}

function killGroup(pid) {
  try {
    return process.kill(-pid, 'SIGKILL');
  } catch {
    return false;
  }
}

export const lapwing = (args, options?) => start(args, options).ended;

/** Runs a module's text in a Node with a small heap, and gives what it prints as JSON. */
export async function underMemoryCap(mebibytes, code) {
  const child = spawn(process.execPath, [`--max-old-space-size=${mebibytes}`, '--input-type=module', '-e', code]);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  if (stderr) throw new Error(stderr);
  return JSON.parse(stdout);
}
