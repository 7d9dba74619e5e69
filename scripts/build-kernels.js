// Compiles each src/<layer>/kernels/index.ts (AssemblyScript) to dist/<layer>.wasm.
import { existsSync, readdirSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const FLAGS = [
  '-O3',
  '--enable',
  'simd',
  '--runtime',
  'stub',
  '--noAssert',
  '--use',
  'abort=',
  '--disableWarning',
  '112',
];
const layers = process.argv.length > 2 ? process.argv.slice(2) : readdirSync('src');

for (const layer of layers) {
  const entry = `src/${layer}/kernels/index.ts`;
  if (!existsSync(entry)) continue;
  const { error } = await asc.main([entry, '-o', `dist/${layer}.wasm`, ...FLAGS], { stderr: process.stderr });
  if (error) process.exitCode = 1;
}
