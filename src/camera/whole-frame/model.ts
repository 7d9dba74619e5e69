// The model files of the networks that see in colour. Each is a file of its own, so that one can be trained again alone.
import { fileURLToPath } from 'node:url';
import { CAMERA_CLASSES } from '../../core/evidence.js';
import { type Model, readModel } from '../../nn/model.js';
import { requireConventions, requireKind, requireRecipe } from '../../nn/suitability.js';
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
  const { metadata } = model;
  requireKind(metadata, path, [kind], `the ${kind} network`);
  const named = requireRecipe<Design>(metadata, path, DESIGNS);
  const { side } = metadata.preprocessing as { side?: unknown };
  const design = kind === 'whole-frame' && isSideFor(named, side) ? { ...named, side } : named;
  requireConventions(metadata, path, { classes: CAMERA_CLASSES, preprocessing: colourPreprocessing(kind, design) });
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
