// For each colour network: what it learns from, and what it is asked to get right.
import { PATCH_CLASSES } from '../../camera/network-shapes.js';
import { encodeLookBox, LOOK_SIZE } from '../../camera/whole-frame/close-look.js';
import { CLASSIFIER_SIDE, type Design } from '../../camera/whole-frame/design.js';
import type { ColourNetwork } from '../../camera/whole-frame/model.js';
import {
  BACKBONE,
  CLASSIFIER_BACKBONE,
  closeLookBackbone,
  closeLookNetwork,
  droneClassifier,
  efficientDet,
  LOOK_BACKBONE,
} from '../../camera/whole-frame/networks.js';
import type { Random } from '../../core/random.js';
import {
  type Batch,
  efficientNet,
  efficientNetFeatures,
  type Graph,
  sigmoidCrossEntropy,
  smoothL1,
  softmaxCrossEntropy,
  type Value,
} from '../../nn/index.js';
import type { Album } from './album.js';
import { LookMaker } from './looks.js';
import { detectionLoss } from './loss.js';
import { Painting } from './painting.js';
import type { Stickers } from './pasting.js';
import { drawScene, type Example } from './scenes.js';
import { Targets } from './targets.js';

const MOSAIC_SHARE = 0.35;
const SHARE_TARGETS = 0.65;
/** Labels of distant targets are sometimes guesses. */
const LABEL_SMOOTHING = 0.02;

export interface Objective {
  readonly backboneName: string;
  backbone(pictures: Value, name: string): unknown;
  /** The outputs of the model file. */
  networks(graph: Graph): Record<string, Value>;
  loss(graph: Graph): Record<string, Value>;
  examples(album: Album, stickers: Stickers): (random: Random, batchSize: number) => Batch;
}

export function objectiveOf(kind: ColourNetwork, design: Design): Objective {
  return kind === 'whole-frame' ? finding(design) : kind === 'classifier' ? classifying(design) : LOOKING;
}

function finding(design: Design): Objective {
  const network = (graph: Graph): ReturnType<typeof efficientDet> =>
    efficientDet(graph.picture('pictures', [3, design.side, design.side]), design);
  return {
    backboneName: BACKBONE,
    backbone: (pictures, name) => efficientNet(pictures, name, design.backbone),
    networks: (graph) =>
      Object.fromEntries(
        network(graph).flatMap((outputs, level) =>
          Object.entries(outputs).map(([name, value]) => [name + level, value]),
        ),
      ),
    loss: (graph) => detectionLoss(network(graph), design),
    examples(album, stickers): ReturnType<Objective['examples']> {
      const targets = new Targets(design);
      return (random, batchSize) => {
        const { pictures, examples } = drawScenes(batchSize, design.side, (painting) =>
          drawScene(random, album, stickers, painting, MOSAIC_SHARE),
        );
        return { pictures, ...targets.of(examples) };
      };
    },
  };
}

function classifying({ backbone }: Design): Objective {
  const side = CLASSIFIER_SIDE;
  const networks = (graph: Graph): Record<'features' | 'logit', Value> =>
    droneClassifier(graph.picture('pictures', [3, side, side]));
  return {
    backboneName: CLASSIFIER_BACKBONE,
    backbone: (pictures, name) => efficientNetFeatures(pictures, name, backbone),
    networks,
    loss: (graph) => ({
      class: sigmoidCrossEntropy(networks(graph).logit, graph.input('hasDrone', [1]), graph.input('counted', [])),
    }),
    examples: (album, stickers) => (random, batchSize) => {
      const { pictures, examples } = drawScenes(batchSize, side, (painting) =>
        drawScene(random, album, stickers, painting, 0),
      );
      const hasDrone = Float32Array.from(examples, ({ labels }) =>
        Number(labels.some((label) => label.class === 'drone')),
      );
      return {
        pictures,
        hasDrone,
        counted: hasDrone.map((has, row) => has || Number(examples[row]!.ignored.length === 0)),
      };
    },
  };
}

function drawScenes(
  count: number,
  side: number,
  draw: (painting: Painting) => Example,
): { pictures: Float32Array; examples: Example[] } {
  const size = 3 * side * side;
  const pictures = new Float32Array(count * size);
  const examples = Array.from({ length: count }, (_, row) =>
    draw(new Painting(side, side, pictures.subarray(row * size, (row + 1) * size))),
  );
  return { pictures, examples };
}

const LOOKING: Objective = {
  backboneName: LOOK_BACKBONE,
  backbone: closeLookBackbone,
  networks: closeLookNetwork,
  loss(graph): Record<string, Value> {
    const { classLogits, boxes } = closeLookNetwork(graph);
    return {
      class: softmaxCrossEntropy(classLogits, graph.input('classes', [PATCH_CLASSES])),
      box: smoothL1(boxes, graph.input('trueBoxes', [4]), graph.input('hasBox', []), 0.1),
    };
  },
  examples(album, stickers): ReturnType<Objective['examples']> {
    const maker = new LookMaker(album, stickers);
    return (random, batchSize) => {
      const looks = new Float32Array(batchSize * LOOK_SIZE);
      const classes = new Float32Array(batchSize * PATCH_CLASSES).fill(LABEL_SMOOTHING / PATCH_CLASSES);
      const [trueBoxes, hasBox] = [new Float32Array(batchSize * 4), new Float32Array(batchSize)];
      for (let row = 0; row < batchSize; row++) {
        const look = looks.subarray(row * LOOK_SIZE, (row + 1) * LOOK_SIZE);
        const { classIndex, box } =
          row < SHARE_TARGETS * batchSize ? maker.target(random, look) : maker.clutter(random, look);
        classes[row * PATCH_CLASSES + classIndex]! += 1 - LABEL_SMOOTHING;
        if (!box) continue;
        trueBoxes.set(encodeLookBox(box), 4 * row);
        hasBox[row] = 1;
      }
      return { looks, classes, trueBoxes, hasBox };
    };
  },
};
