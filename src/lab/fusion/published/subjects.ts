// From labelled photos to tokens: each photo in every condition, with simulated radio of the same class.

import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { ColourPicture } from '../../../camera/whole-frame/colour-picture.js';
import { CLASSIFIER_SIDE } from '../../../camera/whole-frame/design.js';
import { InputError } from '../../../core/errors.js';
import { copyOf } from '../../../core/frame.js';
import { sum } from '../../../core/numbers.js';
import { Random } from '../../../core/random.js';
import { TOKEN_COUNT } from '../../../fusion/published/network.js';
import type { Model, Session } from '../../../nn/index.js';
import { explainWriteFailure } from '../../../outputs/write-failure.js';
import { columnsOf } from '../../../radio/published/chain.js';
import { persistenceSpectrum, spectrogram } from '../../../radio/published/pictures.js';
import { clipOf } from '../../camera/labelled-frames.js';
import { fingerprint, fingerprintOfJson } from '../../datasets/fingerprint.js';
import type { LabelledRecording } from '../../datasets/index.js';
import { BACKBONE_NAME } from '../../radio/published/recipe.js';
import type { Split } from '../../simulation/radio/draws.js';
import { report, type TrainingOptions } from '../../training.js';
import { gridTokens, surestTokens } from './encoders.js';
import { PHOTO_CONDITIONS, type PhotoCondition, spoil } from './photo-conditions.js';
import { hearScene, RADIO_CONDITIONS, type RadioCondition } from './radio-scenes.js';
import { type FusionRecipe, tokenLengths } from './recipe.js';

/** Raise it when tokens are made differently, so that cached ones are not used. */
const TOKEN_VERSION = 1;
/** A photo's tokens take 0.6 MB, and all are held in memory. */
const MOST_PHOTOS = 5000;
/** Two of each, since radio can be simulated without end and photos cannot. */
const SCENES = [...RADIO_CONDITIONS, ...RADIO_CONDITIONS];

export interface TokenOptions extends Pick<TrainingOptions, 'onProgress' | 'signal' | 'threads'> {
  /** Keeps tokens between runs. */
  readonly cacheFolder?: string | undefined;
}

/** A still, or one labelled frame of a video. */
export interface Photo {
  readonly recording: LabelledRecording;
  readonly frame: number;
  readonly hasDrone: boolean;
}

/** Any of its views makes a pair with any of its scenes. */
export interface Subject {
  readonly name: string;
  readonly sha256: string;
  readonly hasDrone: boolean;
  readonly views: readonly { condition: PhotoCondition; classifier: Float32Array; detector: Float32Array }[];
  readonly scenes: readonly { condition: RadioCondition; radio: Float32Array }[];
}

/** One for each recording that has labels: its first frame with a target, or else its first labelled one. */
export function photosOf(recordings: readonly LabelledRecording[]): Photo[] {
  const photos = recordings.flatMap((recording): Photo[] => {
    const labelled = recording.droneFree ? [[0, []] as const] : [...recording.labels];
    const chosen = labelled.find(([, labels]) => labels.length > 0) ?? labelled[0];
    return chosen
      ? [{ recording, frame: chosen[0], hasDrone: chosen[1].some((label) => label.class === 'drone') }]
      : [];
  });
  if (photos.length === 0) throw new InputError('none of the recordings has a labelled picture');
  if (photos.length > MOST_PHOTOS)
    throw new InputError(`the published fusion takes up to ${MOST_PHOTOS} photos, and these are ${photos.length}`);
  return photos;
}

/** Every random draw follows from a photo's bytes, so the pairs are the same for every seed and in any order. */
export async function encodeSubjects(
  photos: readonly Photo[],
  model: Model,
  recipe: FusionRecipe,
  split: Split,
  options: TokenOptions,
): Promise<Subject[]> {
  const { cacheFolder, threads = 1 } = options;
  const lengths = tokenLengths(recipe);
  const { eemd, compression, picture, pixels, frozenStages, detectorPixels } = recipe;
  const weights = model.weights();
  const hashOf = (...prefixes: string[]): string =>
    [...weights]
      .filter(([name]) => prefixes.some((prefix) => name.startsWith(prefix)))
      .reduce((hash, [, data]) => hash.update(data), createHash('sha256'))
      .digest('hex');
  const radioKey = [hashOf(`${BACKBONE_NAME}.`), eemd, compression, picture, pixels, frozenStages, split];
  const visualKey = [hashOf('classifier.backbone.', 'frame.'), detectorPixels];
  const hearing = await model.session(['radioCells'], { threads });
  const seeing = await model.session(['classifierCells', 'detectorCells'], { threads });
  const subjects: Subject[] = [];
  try {
    for (const photo of photos) {
      const { recording, frame, hasDrone } = photo;
      const sha256 = await fingerprint(recording);
      const seed = Number.parseInt(sha256.slice(0, 8), 16);
      const seen = await cached(
        cacheFolder,
        [visualKey, sha256, frame],
        PHOTO_CONDITIONS.flatMap(() => [lengths.classifier, lengths.detector]),
        () => see(photo, seeing, recipe, new Random(seed, 0)),
      );
      const heard = await cached(
        cacheFolder,
        [radioKey, sha256, hasDrone],
        SCENES.map(() => lengths.radio),
        () => hear(hasDrone, split, hearing, recipe, new Random(seed, 1)),
      );
      const views = PHOTO_CONDITIONS.map((condition, place) => {
        return { condition, classifier: seen[2 * place]!, detector: seen[2 * place + 1]! };
      });
      const scenes = SCENES.map((condition, place) => ({ condition, radio: heard[place]! }));
      subjects.push({ name: recording.name, sha256, hasDrone, views, scenes });
      report(options, { stage: 'making tokens', done: subjects.length, total: photos.length });
    }
  } finally {
    await Promise.all([hearing.release(), seeing.release()]);
  }
  return subjects;
}

async function see(
  photo: Photo,
  session: Session<'classifierCells' | 'detectorCells'>,
  recipe: FusionRecipe,
  random: Random,
): Promise<Float32Array[]> {
  const [picture, lengths, tokens] = [await pictureOf(photo), tokenLengths(recipe), [] as Float32Array[]];
  for (const condition of PHOTO_CONDITIONS) {
    const [small, large] = await spoil(picture, condition, [CLASSIFIER_SIDE, recipe.detectorPixels], random);
    const cells = await session.run({ classifierPictures: small!, detectorPictures: large! });
    tokens.push(
      gridTokens(cells.classifierCells, lengths.classifier),
      surestTokens(cells.detectorCells, lengths.detector),
    );
  }
  return tokens;
}

async function pictureOf({ recording, frame }: Photo): Promise<ColourPicture> {
  for await (const each of clipOf(recording, 'visible').frames()) {
    if (each.index === frame) return new ColourPicture(copyOf(each));
  }
  throw new InputError(`${recording.path}: it ends before frame ${frame}, which is labelled`);
}

async function hear(
  hasDrone: boolean,
  split: Split,
  session: Session<'radioCells'>,
  recipe: FusionRecipe,
  random: Random,
): Promise<Float32Array[]> {
  const draw = recipe.picture === 'spectrogram' ? spectrogram : persistenceSpectrum;
  const tokens: Float32Array[] = [];
  for (const condition of SCENES) {
    const greys = draw(columnsOf([hearScene(hasDrone, condition, split, random.integer(2 ** 31))], recipe));
    const { radioCells } = await session.run({ radioPictures: new Float32Array(greys).map((grey) => grey / 255) });
    tokens.push(gridTokens(radioCells, tokenLengths(recipe).radio));
  }
  return tokens;
}

/** Sets of tokens of these lengths, kept in one file. A file of another size is made again. */
async function cached(
  folder: string | undefined,
  key: unknown,
  lengths: readonly number[],
  make: () => Promise<Float32Array[]>,
): Promise<Float32Array[]> {
  if (folder === undefined) return make();
  const path = join(folder, fingerprintOfJson([TOKEN_VERSION, key]));
  const sizes = lengths.map((length) => TOKEN_COUNT * length * Float32Array.BYTES_PER_ELEMENT);
  const bytes = await readFile(path).catch(() => undefined);
  if (bytes?.length === sum(sizes)) {
    const { buffer } = new Uint8Array(bytes);
    return lengths.map((length, place) => new Float32Array(buffer, sum(sizes.slice(0, place)), TOKEN_COUNT * length));
  }
  const made = await make();
  await writeFile(path, Buffer.concat(made.map(({ buffer }) => new Uint8Array(buffer)))).catch((error) => {
    throw explainWriteFailure(error, folder);
  });
  return made;
}
