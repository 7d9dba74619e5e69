// Gathers drone-free pictures, videos and cut-outs from Debian 12's packages, without installing any.
// backgrounds.tsv lists the files, which a model chose from contact sheets.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import sharp from 'sharp';
import { gather } from './debian-packages.js';
import { readQtResources } from './qt-resources.js';

const LONG_SIDE_PIXELS = 1920;
const CUT_OUT_PIXELS = 256;
const VIDEO_SECONDS = 80;
// Landscape panoramas leave their sky transparent.
const SKY_COLOUR = '#a9c6e8';
const VIDEO = /\.(avi|mp4|mpeg)(\.gz)?$/;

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

await gather('backgrounds.tsv', { unpackArchives: unpackQtResources, convert });
