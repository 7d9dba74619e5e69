// Builds dist/: the SIMD kernels, the TypeScript, the console, and a command that can be run directly.
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { run } from './programs.js';

const STAMP = 'dist/.built';
const STEPS = [
  ['scripts/build-kernels.js'],
  ['node_modules/typescript/bin/tsc'],
  ['node_modules/vite/bin/vite.js', 'build', 'console'],
];

rmSync(STAMP, { force: true });
for (const step of STEPS) {
  if (!run([process.execPath, ...step])) process.exit(1);
}
chmodSync(JSON.parse(readFileSync('package.json', 'utf8')).bin.lapwing, 0o755);
// tsc writes files even when it fails, so set-up goes by this one to tell a whole build.
writeFileSync(STAMP, '');
