import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DESIGNS } from '../../../src/camera/whole-frame/design.js';
import { boxAround, intersectionOverUnion } from '../../../src/core/box.js';
import { Random } from '../../../src/core/random.js';
import { wiseIou } from '../../../src/lab/whole-frame/loss.js';
import { objectiveOf } from '../../../src/lab/whole-frame/objectives.js';
import { Targets } from '../../../src/lab/whole-frame/targets.js';
import * as nn from '../../../src/nn/index.js';
import { compileStep, startingWeights } from '../../../src/nn/training/step.js';

const boxOf = ([x, y, width, height]) => boxAround({ x, y }, width, height);

async function measure(predicted: number[], wanted: number[], usualMiss: number) {
  const graph = new nn.Graph('training');
  const box = graph.weight('box', [1, 4, 1], (_, at) => predicted[at]!);
  const { losses, overlaps } = wiseIou(box, graph.constant(wanted, [1, 4, 1]), graph.constant([1], [1, 1, 1]));
  const weights = startingWeights(graph, 1).set('frame.usualMiss', Float32Array.of(usualMiss));
  const gradients = new Map([['box', new Float32Array(4)]]);
  const step = await compileStep(
    graph,
    { loss: nn.sum(losses), overlap: nn.sum(nn.detach(overlaps)) },
    { weights, gradients },
    1,
  );
  const terms = await step.run({}, new Random(1));
  await step.release();
  return { ...terms, gradient: [...gradients.get('box')!] };
}

/** As the paper writes it. What it detaches is taken from `held`, so that a difference shows the gradient. */
function plainWiseIou(predicted: number[], held: number[], wanted: number[], usualMiss: number) {
  const miss = (box) => 1 - intersectionOverUnion(boxOf(box), boxOf(wanted));
  const enclosing = (axis) =>
    Math.max(held[axis] + held[axis + 2] / 2, wanted[axis] + wanted[axis + 2] / 2) -
    Math.min(held[axis] - held[axis + 2] / 2, wanted[axis] - wanted[axis + 2] / 2);
  const attention = Math.exp(
    ((predicted[0] - wanted[0]) ** 2 + (predicted[1] - wanted[1]) ** 2) / (enclosing(0) ** 2 + enclosing(1) ** 2),
  );
  const beta = miss(held) / usualMiss;
  return (beta / (3 * 1.9 ** (beta - 3))) * attention * miss(predicted);
}

describe('Wise-IoU', () => {
  test('has the value and the gradient of its definition, with the denominator and the focus detached', () =>
    fc.assert(
      fc.asyncProperty(fc.integer(), async (seed) => {
        const random = new Random(seed);
        const draw = () => [random.normal(0, 2), random.normal(0, 2), random.uniform(1, 6), random.uniform(1, 6)];
        const [predicted, wanted, usualMiss] = [draw(), draw(), random.uniform(0.2, 1)];
        const { loss, overlap, gradient } = await measure(predicted, wanted, usualMiss);
        expect(overlap).toBeCloseTo(intersectionOverUnion(boxOf(predicted), boxOf(wanted)), 5);
        expect(loss).toBeCloseTo(plainWiseIou(predicted, predicted, wanted, usualMiss), 4);
        for (const [at, value] of predicted.entries()) {
          const nudged = (by) => plainWiseIou(predicted.with(at, value + by), predicted, wanted, usualMiss);
          expect(gradient[at]).toBeCloseTo((nudged(1e-6) - nudged(-1e-6)) / 2e-6, 3);
        }
      }),
      { seed: 1, numRuns: 25 },
    ));

  test('gives an ordinary box more weight than a good one or an outlier', async () => {
    const lossAt = async (usualMiss) => (await measure([0, 0, 4, 4], [1, 0, 4, 4], usualMiss)).loss;
    expect(await lossAt(0.25)).toBeGreaterThan(Math.max(await lossAt(1), await lossAt(0.05)));
  });
});

test.each(['default', 'published'] as const)('every target gets anchors of the %s design that point at it', (name) => {
  const design = { ...DESIGNS[name], side: 256 };
  const targets = new Targets(design);
  const side = fc.integer({ min: 10, max: 250 });
  const property = fc.property(side, side, fc.nat(100), (width, height, place) => {
    const box = { x: (place / 100) * (256 - width), y: (1 - place / 100) * (256 - height), width, height };
    const { classes, boxes, counted } = targets.of([{ labels: [{ class: 'bird', box }], ignored: [] }]);
    const count = counted.length;
    const matched = [...classes.keys()].filter((at) => classes[at] === 1);
    expect(matched.length).toBeGreaterThanOrEqual(7);
    for (const at of matched) {
      expect(Math.floor(at / count)).toBe(1);
      expect([8, 16, 32, 64, 128]).toContain(Math.round(width / boxes[count + at]!));
      expect(boxes[count + at]! / boxes[2 * count + at]!).toBeCloseTo(width / height, 3);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('the published detector is the size of EfficientDet-D1', () => {
  const graph = new nn.Graph('inference');
  objectiveOf('whole-frame', DESIGNS.published).networks(graph);
  const weights = [...graph.weights.values()].reduce(
    (total, { value }) => total + value.shape.reduce((a, b) => a * b),
    0,
  );
  // Tan, Pang and Le give 6.6 million and 6.1 G for 90 classes; Coordinate Attention adds a second gate to each block.
  expect(weights / 1e6).toSatisfy((millions) => millions > 6.3 && millions < 7.6);
  expect(graph.multiplyAdds / 1e9).toSatisfy((billions) => billions > 5 && billions < 6.5);
});
