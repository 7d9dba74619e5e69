import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { explainWriteFailure } from '../../../outputs/write-failure.js';
import { PICTURE_SPAN, PUBLISHED_EEMD, PUBLISHED_SENSING, picturesOf } from '../../../radio/published/chain.js';
import { PICTURE_KINDS } from '../../../radio/published/pictures.js';
import { openIq } from '../../../sources/iq/index.js';
import { fingerprint, fingerprintOfJson } from '../../datasets/fingerprint.js';
import type { LabelledRadio } from '../../datasets/radio.js';
import { momentsOf } from './moments.js';
import type { RadioRecipe } from './recipe.js';

/** Raise it when pictures are drawn differently, so that cached ones are not used. */
const DRAWING_VERSION = 1;

export interface DrawingJob {
  readonly recording: LabelledRadio;
  readonly recipe: RadioRecipe;
  readonly cacheFolder: string | undefined;
  /** Recordings with these fingerprints are not drawn. */
  readonly skip: readonly string[];
}

export interface Drawn {
  readonly recording: LabelledRadio;
  readonly sha256: string;
  readonly pictures: readonly Uint8Array[];
}

async function fingerprintOf({ files }: LabelledRadio): Promise<string> {
  const parts: string[] = [];
  for (const { path } of files) parts.push(await fingerprint({ path: (await openIq(path)).dataPath ?? path }));
  return fingerprintOfJson(parts);
}

export async function drawRecording({ recording, recipe, cacheFolder, skip }: DrawingJob): Promise<Drawn> {
  const sha256 = await fingerprintOf(recording);
  if (skip.includes(sha256)) return { recording, sha256, pictures: [] };
  const { eemd, compression, pixels, pictures: most, csvReading } = recipe;
  const fixed = [DRAWING_VERSION, PUBLISHED_EEMD, PUBLISHED_SENSING, PICTURE_SPAN];
  const cachePath =
    cacheFolder && join(cacheFolder, fingerprintOfJson([sha256, fixed, eemd, compression, pixels, most, csvReading]));
  // Both kinds are kept, moment by moment: the second costs next to nothing.
  let bytes = cachePath ? await readFile(cachePath).catch(() => undefined) : undefined;
  if (!bytes) {
    const drawn = (await momentsOf(recording, most, csvReading)).map((bands) => picturesOf(bands, recipe));
    bytes = Buffer.concat(drawn.flatMap((both) => PICTURE_KINDS.map((kind) => both[kind])));
    if (cachePath) {
      await writeFile(cachePath, bytes).catch((error) => {
        throw explainWriteFailure(error, cacheFolder);
      });
    }
  }
  const [size, pictures] = [pixels * pixels, [] as Uint8Array[]];
  for (let at = PICTURE_KINDS.indexOf(recipe.picture) * size; at < bytes.length; at += PICTURE_KINDS.length * size) {
    pictures.push(new Uint8Array(bytes.subarray(at, at + size)));
  }
  return { recording, sha256, pictures };
}
