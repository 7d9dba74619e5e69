// The whole-frame detectors: named configurations of one network, and what their anchors mean.
import type { EfficientNetOptions } from '../../nn/index.js';

/** The finest feature map has a cell for every 8 pixels; each further level halves that. */
export const FINEST_STRIDE = 8;

export const LARGEST_SIDE = 1536;
export const LARGEST_LOG_SIZE = 4;
/** EfficientNet-B1's own. */
export const CLASSIFIER_SIDE = 240;

export interface Design {
  readonly backbone: EfficientNetOptions;
  /** Of the square pictures that it trains on, unless a model says otherwise. */
  readonly side: number;
  readonly levels: number;
  readonly channels: number;
  readonly fusionLayers: number;
  readonly headLayers: number;
  /** What a score is trained towards: 1 (focal loss), or the box's own overlap, so that tight boxes rank first. */
  readonly scoring: 'focal' | 'quality';
  /** The width and height of each cell's anchors, in strides. */
  readonly anchors: readonly (readonly [number, number])[];
}

const NINE_ANCHORS = [0, 1, 2].flatMap((third) =>
  [1, 2, 0.5].map((aspect) => {
    const side = 4 * 2 ** (third / 3);
    return [side * Math.sqrt(aspect), side / Math.sqrt(aspect)] as const;
  }),
);

export const DESIGNS = {
  default: {
    backbone: { size: 'b0', attention: 'squeeze' },
    side: 256,
    levels: 3,
    channels: 64,
    fusionLayers: 2,
    headLayers: 2,
    scoring: 'quality',
    anchors: [[4, 4]],
  },
  /** EfficientDet-D1. */
  published: {
    backbone: { size: 'b1', attention: 'coordinate' },
    side: 640,
    levels: 5,
    channels: 88,
    fusionLayers: 4,
    headLayers: 3,
    scoring: 'focal',
    anchors: NINE_ANCHORS,
  },
} as const satisfies Record<string, Design>;

/** A picture's sides must be multiples of this. */
export function coarsestStride({ levels }: Design): number {
  return FINEST_STRIDE << (levels - 1);
}

export function isSideFor(design: Design, side: unknown): side is number {
  return typeof side === 'number' && side > 0 && side <= LARGEST_SIDE && side % coarsestStride(design) === 0;
}
