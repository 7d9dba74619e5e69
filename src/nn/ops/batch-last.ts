// Training keeps images as [channels, height, width, batch]. A channel is then one run of memory, which suits
// batch norm, and so is a pixel across the batch, which turns a convolution into block copies and long matrix
// products. Descriptions see [batch, channels, height, width] throughout: the transposes that nothing reads are pruned.
import type { Value } from '../graph.js';
import { transpose } from './shape.js';

export function toBatchLast(images: Value): Value {
  return images.batchLast ?? transpose(images, [1, 2, 3, 0]);
}

export function fromBatchLast(batchLast: Value): Value {
  return { ...transpose(batchLast, [3, 0, 1, 2]), batchLast };
}

/** Applies an element-wise operation in the layout that its operands already have. */
export function inEitherLayout(operands: readonly Value[], apply: (...operands: Value[]) => Value): Value {
  const tensors = operands.filter(({ shape }) => shape.length > 0);
  if (tensors.length === 0 || tensors.some(({ batchLast }) => !batchLast)) return apply(...operands);
  return fromBatchLast(apply(...operands.map((operand) => operand.batchLast ?? operand)));
}
