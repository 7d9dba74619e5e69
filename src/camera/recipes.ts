// Named configurations of the camera detector. All of them run on the same model file.
import { InputError } from '../core/errors.js';
import type { DsdemSettings, SaliencySettings } from './saliency.js';

export interface Recipe {
  readonly saliency: SaliencySettings;
  readonly compensateMotion: boolean;
  /** `stream-literal` keeps the published ratio of Euclidean to Mahalanobis distance, which does not fall with distance. */
  readonly association: 'nearest' | 'stream' | 'stream-literal';
  /** Looks for each track where it is expected, whether or not the saliency map shows it. */
  readonly followTracks: boolean;
  /** Between searches, follows a small, clear thermal track by its blob, without the patch network. */
  readonly followBlobs: boolean;
  /** While every track is in hand, the time between searches of the whole picture. It delays a new track that long. */
  readonly searchSeconds: number;
  /** What a track's class draws on. */
  readonly classifyBy: 'frame' | 'history' | 'history-and-motion';
  /** For a colour camera: the whole-frame detector and the close looks. */
  readonly useColourNetworks: boolean;
  /** For a thermal camera. */
  readonly useCloseUps: boolean;
}

const DSDEM_AS_PUBLISHED: DsdemSettings = {
  method: 'dsdem',
  equalise: true,
  gradientFusion: true,
  innerSides: [3, 5, 7],
  epsilon: 1e-6,
  entropyWindow: true,
  frameDifference: true,
  consistency: true,
};

const DSDEM_LEAN: DsdemSettings = {
  ...DSDEM_AS_PUBLISHED,
  equalise: false,
  gradientFusion: false,
  innerSides: [3],
  epsilon: 2,
  entropyWindow: false,
  consistency: false,
};

const DEFAULT: Recipe = {
  saliency: DSDEM_LEAN,
  compensateMotion: true,
  association: 'stream',
  followTracks: true,
  followBlobs: true,
  searchSeconds: 0.095,
  classifyBy: 'history-and-motion',
  useColourNetworks: true,
  useCloseUps: true,
};
const PUBLISHED: Recipe = { ...DEFAULT, saliency: DSDEM_AS_PUBLISHED, followTracks: false, searchSeconds: 0 };
const BASELINE: Recipe = { ...PUBLISHED, saliency: { method: 'top-hat' }, association: 'nearest' };

export const RECIPES = {
  default: DEFAULT,
  // The method's four-row ablation.
  baseline: BASELINE,
  dsdem: { ...PUBLISHED, association: 'nearest' },
  stream: { ...BASELINE, association: 'stream' },
  published: PUBLISHED,
  // One change each, to show what a part earns.
  'published-literal': { ...PUBLISHED, association: 'stream-literal' },
  'published-epsilon': { ...PUBLISHED, saliency: { ...DSDEM_AS_PUBLISHED, epsilon: 2 } },
  'no-stream': { ...DEFAULT, association: 'nearest' },
  'no-following': { ...DEFAULT, followTracks: false, searchSeconds: 0 },
  'no-blob-following': { ...DEFAULT, followBlobs: false },
  'no-camera-motion': { ...DEFAULT, compensateMotion: false },
  'no-track-motion': { ...DEFAULT, classifyBy: 'history' },
  'no-history': { ...DEFAULT, classifyBy: 'frame', useCloseUps: false },
  'tracker-alone': { ...DEFAULT, useColourNetworks: false, useCloseUps: false },
} as const satisfies Record<string, Recipe>;

export function recipeNamed(name = 'default'): Recipe {
  if (Object.hasOwn(RECIPES, name)) return RECIPES[name as keyof typeof RECIPES];
  throw new InputError(`there is no recipe "${name}"; choose from ${Object.keys(RECIPES).join(', ')}`);
}
