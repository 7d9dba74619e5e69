// The model files of the networks that see in colour. Each is a file of its own, so that one can be trained again alone.
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/errors.js';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { type Model, readModel } from '../../nn/model.js';
import { LOOK_PREPROCESSING, type LookSession } from './close-look.js';
import { DESIGNS, type Design, isSideFor } from './design.js';
import { Finder } from './finder.js';

/** Those that the detector runs. */
export const COLOUR_ROLES = ['whole-frame', 'close-look'] as const;
export type ColourNetwork = (typeof COLOUR_ROLES)[number] | 'classifier';

/** Files to use instead of the shipped ones. */
export type ColourPaths = Partial<Record<(typeof COLOUR_ROLES)[number], string>>;

export interface ColourNetworks {
  readonly finder: Finder;
  readonly lookSession: LookSession;
  release(): Promise<void>;
}

export interface ColourModel extends Model {
  readonly design: Design;
}

export function shippedColourModel(kind: ColourNetwork): string {
  return fileURLToPath(new URL(`../../../models/${kind}.onnx`, import.meta.url));
}

/** Stored in each model, which is refused if it differs. */
export function colourPreprocessing(kind: ColourNetwork, design: Design): object {
  return kind === 'close-look'
    ? LOOK_PREPROCESSING
    : { side: design.side, levels: design.levels, anchors: design.anchors };
}

export async function readColourModel(kind: ColourNetwork, path = shippedColourModel(kind)): Promise<ColourModel> {
  const model = await readModel(path);
  const { recipe, classes, preprocessing } = model.metadata;
  if (model.metadata.kind !== kind)
    throw new InputError(`${path}: this is a ${model.metadata.kind} model, not a ${kind} one`);
  const named: Design | undefined = Object.hasOwn(DESIGNS, recipe)
    ? DESIGNS[recipe as keyof typeof DESIGNS]
    : undefined;
  const { side } = preprocessing as { side?: unknown };
  const design = named && kind === 'whole-frame' && isSideFor(named, side) ? { ...named, side } : named;
  if (
    !design ||
    !isDeepStrictEqual(classes, CAMERA_CLASSES) ||
    !isDeepStrictEqual(preprocessing, colourPreprocessing(kind, design))
  ) {
    throw new InputError(
      `${path}: the model needs classes or preprocessing that this version of Lapwing does not have`,
    );
  }
  return Object.assign(model, { design });
}

export async function loadColourNetworks(paths: ColourPaths): Promise<ColourNetworks> {
  const [frames, looks] = await Promise.all([
    readColourModel('whole-frame', paths['whole-frame']),
    readColourModel('close-look', paths['close-look']),
  ]);
  const [finder, lookSession] = await Promise.all([Finder.start(frames), looks.session(['classLogits', 'boxes'])]);
  return {
    finder,
    lookSession,
    release: async () => void (await Promise.all([finder.release(), lookSession.release()])),
  };
}
