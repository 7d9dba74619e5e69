// The peers' own Python environment, under bench/.peers.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const PEERS_FOLDER = join(import.meta.dirname, '../.peers');

const VENV = join(PEERS_FOLDER, 'venv');
const PYTHON = join(VENV, 'bin/python');
const WANTED = join(import.meta.dirname, 'requirements.txt');
const INSTALLED = join(VENV, 'requirements.txt');

/** Runs a script of this folder, installing the peers first if need be, and gives what it printed. */
export function runPython(script: string, ...args: readonly (string | number)[]): string {
  if (!existsSync(INSTALLED) || !readFileSync(INSTALLED).equals(readFileSync(WANTED))) install();
  return execFileSync(PYTHON, [join(import.meta.dirname, script), ...args.map(String)], {
    cwd: PEERS_FOLDER,
    env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', MKL_NUM_THREADS: '1' },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

function install(): void {
  console.error(`Installing the peers in ${VENV}. With PyTorch's CUDA libraries this takes about 6 GB on Linux.`);
  mkdirSync(PEERS_FOLDER, { recursive: true });
  execFileSync('python3', ['-m', 'venv', '--clear', VENV], { stdio: ['ignore', 2, 2] });
  execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', '--no-compile', '-r', WANTED], { stdio: ['ignore', 2, 2] });
  copyFileSync(WANTED, INSTALLED);
}
