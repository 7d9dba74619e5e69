// Gathers drone-free pictures, videos and cut-outs from Debian 12's packages, without installing any.
// backgrounds.tsv lists the files, which a model chose from contact sheets. A row ends with one file name a column.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import sharp from 'sharp';
import { readQtResources } from './qt-resources.js';

const LONG_SIDE_PIXELS = 1920;
const CUT_OUT_PIXELS = 256;
const VIDEO_SECONDS = 80;
// Landscape panoramas leave their sky transparent.
const SKY_COLOUR = '#a9c6e8';
const VIDEO = /\.(avi|mp4|mpeg)(\.gz)?$/;
const COPYRIGHT_KEPT_IN = { 'gimp-help-en': 'gimp-help-common' };

function readTable() {
  const [, ...rows] = readFileSync(new URL('backgrounds.tsv', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return rows.flatMap((row) => {
    const [packageName, licence, part, folder, ...names] = row.split('\t');
    return names.map((name) => ({ packageName, licence, part, path: `${folder}/${name}` }));
  });
}

function unpack(packageName, root) {
  execFileSync('apt-get', ['download', '-qq', packageName], { cwd: root, stdio: 'inherit' });
  const archive = readdirSync(root).find((name) => name.startsWith(`${packageName}_`));
  execFileSync('dpkg', ['-x', archive, '.'], { cwd: root, stdio: 'inherit' });
}

function unpackQtResources(root) {
  for (const archive of readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.rcc'))) {
    for (const [path, bytes] of readQtResources(readFileSync(join(root, archive)))) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), bytes);
    }
  }
}

function convertVideo(source, target) {
  const input = source.replace(/\.gz$/, '');
  if (input !== source) writeFileSync(input, gunzipSync(readFileSync(source)));
  const encoding = ['-an', '-c:v', 'libx264', '-preset', 'veryfast', '-crf', '20', '-pix_fmt', 'yuv420p'];
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', input, '-t', `${VIDEO_SECONDS}`, ...encoding, target]);
}

function shrink(source, pixels) {
  return sharp(source).autoOrient().resize(pixels, pixels, { fit: 'inside', withoutEnlargement: true });
}

/** Writes one entry of the table, and returns its path within `output`. */
async function convert({ packageName, part, path }, root, output) {
  const source = join(root, path);
  // Folders are part of the name, since a package may use one file name in several.
  const words = path.replace(/\.\w+(\.gz)?$/, '').replace(/\/(resource|contents|images|html|data)(?=\/)/g, '');
  const stem = `${part}/${packageName}-${words
    .split('/')
    .slice(-2)
    .join('-')
    .replace(/[^\w-]/g, '_')}`;
  const isCutOut = part !== 'train' && part !== 'test';
  const file = `${stem}.${VIDEO.test(path) ? 'mp4' : isCutOut ? 'png' : 'jpg'}`;
  const target = join(output, file);
  mkdirSync(dirname(target), { recursive: true });
  if (VIDEO.test(path)) convertVideo(source, target);
  else if (isCutOut) await shrink(source, CUT_OUT_PIXELS).toFile(target);
  else await shrink(source, LONG_SIDE_PIXELS).flatten({ background: SKY_COLOUR }).jpeg({ quality: 92 }).toFile(target);
  return file;
}

async function gatherPackage(packageName, entries, output) {
  const root = mkdtempSync(join(tmpdir(), 'lapwing-backgrounds-'));
  try {
    const copyrightPackage = COPYRIGHT_KEPT_IN[packageName] ?? packageName;
    for (const name of new Set([packageName, copyrightPackage])) unpack(name, root);
    unpackQtResources(root);
    const authors = `copyright/${packageName}.txt`;
    copyFileSync(join(root, 'usr/share/doc', copyrightPackage, 'copyright'), join(output, authors));
    const credits = [];
    for (const entry of entries) {
      credits.push([await convert(entry, root, output), packageName, entry.path, entry.licence, authors]);
    }
    return credits;
  } finally {
    rmSync(root, { recursive: true });
  }
}

if (process.argv.length !== 3) {
  console.error('Usage, on Debian 12 after apt-get update: node scripts/gather-backgrounds.js DIR');
  process.exit(2);
}
const output = resolve(process.argv[2]);
mkdirSync(join(output, 'copyright'), { recursive: true });
const table = readTable();
const credits = [['file', 'package', 'path', 'licence', 'authors']];
for (const packageName of new Set(table.map((entry) => entry.packageName))) {
  const entries = table.filter((entry) => entry.packageName === packageName);
  credits.push(...(await gatherPackage(packageName, entries, output)));
  console.error(`${packageName}: ${entries.length} files`);
}
writeFileSync(join(output, 'credits.csv'), credits.map((row) => `"${row.join('","')}"\n`).join(''));
