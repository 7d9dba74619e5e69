import { z } from 'zod';
import { DESIGNS, isSideFor } from '../../../camera/whole-frame/design.js';
import { CAMERA_CLASSES } from '../../../core/evidence.js';
import { type Encoder, FUSION_NETWORKS, NETWORK_NAMES, tokenInputs } from '../../../fusion/published/network.js';
import type { Graph, Value } from '../../../nn/index.js';
import { PICTURE_KINDS } from '../../../radio/published/pictures.js';
import { parseSwitches } from '../../switches.js';

export const MODEL_KIND = 'rf-visual-fusion';

const schema = z.strictObject({
  eemd: z.boolean().default(true),
  compression: z.boolean().default(true),
  picture: z.enum(PICTURE_KINDS).default('spectrogram'),
  pixels: z.int().min(32).max(512).multipleOf(4).default(224),
  /** Of ResNet-50's four. The later ones know ImageNet's objects, and less of a spectrogram. */
  frozenStages: z.int().min(1).max(4).default(2),
  /** Every network is trained this many times, from consecutive seeds. */
  repeats: z.int().min(1).max(20).default(3),
  /** The side of the pictures that the detector was trained on. */
  detectorPixels: z.int().refine((side) => isSideFor(DESIGNS.published, side)),
});

/** The switches of the published fusion. A model carries its own. */
export type FusionRecipe = z.infer<typeof schema>;

/** `origin` names the switches in a message. */
export function fusionRecipe(switches: object, origin?: string): FusionRecipe {
  return parseSwitches(schema, switches, origin);
}

export function tokenLengths({ frozenStages }: FusionRecipe): Record<Encoder, number> {
  return { radio: 128 << frozenStages, classifier: 1280, detector: DESIGNS.published.channels + CAMERA_CLASSES.length };
}

/** One repeat's logits, each named by its network and the repeat's number. */
export function fusionLogits(graph: Graph, recipe: FusionRecipe, repeat: number): Record<string, Value> {
  const tokens = tokenInputs(graph, tokenLengths(recipe));
  return Object.fromEntries(NETWORK_NAMES.map((name) => [name + repeat, FUSION_NETWORKS[name](tokens, name + repeat)]));
}
