// Builds dist/: the SIMD kernels, the TypeScript, and a command that can be run directly.
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { run } from './programs.js';

const STAMP = 'dist/.built';

rmSync(STAMP, { force: true });
for (const script of ['scripts/build-kernels.js', 'node_modules/typescript/bin/tsc']) {
  if (!run([process.execPath, script])) process.exit(1);
}
chmodSync(JSON.parse(readFileSync('package.json', 'utf8')).bin.lapwing, 0o755);
// tsc writes files even when it fails, so set-up goes by this one to tell a whole build.
writeFileSync(STAMP, '');
