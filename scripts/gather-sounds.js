// Gathers drone-free sound from Debian 12's packages, without installing any.
// sounds.tsv lists the files, which a model chose by their names. No author's recordings are knowingly in both parts.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { gather } from './debian-packages.js';

const LONGEST_SECONDS = 60;

function unzipPacks(root) {
  for (const pack of readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.pk3'))) {
    execFileSync('unzip', ['-q', pack], { cwd: root, stdio: 'inherit' });
  }
}

function convert({ packageName, part, path }, root, output) {
  const { dir, name } = parse(path);
  const file = `${part}/background/${packageName}-${parse(dir).name}-${name}.flac`;
  const target = join(output, file);
  mkdirSync(dirname(target), { recursive: true });
  // Nothing of the source's tags or FFmpeg's version is kept, so that a model knows the files again by their contents.
  const encoding = ['-ac', '1', '-ar', '16000', '-sample_fmt', 's16', '-map_metadata', '-1', '-bitexact'];
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-y',
    '-i',
    join(root, path),
    '-t',
    `${LONGEST_SECONDS}`,
    ...encoding,
    target,
  ]);
  return file;
}

await gather('sounds.tsv', { unpackArchives: unzipPacks, convert });
