// ResNet-50 (He et al., 2016), with the stride in each block's 3 x 3 layer and the weight names of timm's checkpoints.
import type { Value } from '../graph.js';
import { batchNorm } from '../layers/batch-norm.js';
import { conv } from '../layers/conv.js';
import { downsample } from '../layers/resample.js';
import { add, relu } from '../ops/elementwise.js';
import { standardise } from './picture-input.js';

const BLOCKS = [3, 4, 6, 3];

/**
 * From pictures to 2,048 channels at a stride of 32.
 * The stages are `name.layer1` to `name.layer4`, and each that is left out halves both.
 */
export function resNet50(pictures: Value, name: string, stages = BLOCKS.length): Value {
  const layer = (x: Value, [filters, norm]: readonly string[], channels: number, kernel: number, stride = 1): Value =>
    batchNorm(conv(x, `${name}.${filters}`, { channels, kernel, stride, bias: false }), `${name}.${norm}`);
  let x = downsample(relu(layer(standardise(pictures, name), ['conv1', 'bn1'], 64, 7, 2)));
  for (const [stage, count] of BLOCKS.slice(0, stages).entries()) {
    const channels = 64 << stage;
    for (let block = 0; block < count; block++) {
      const named = (...parts: string[]): string[] => parts.map((part) => `layer${stage + 1}.${block}.${part}`);
      const stride = block === 0 && stage > 0 ? 2 : 1;
      const narrowed = relu(layer(x, named('conv1', 'bn1'), channels, 1));
      const filtered = relu(layer(narrowed, named('conv2', 'bn2'), channels, 3, stride));
      const shortcut = block === 0 ? layer(x, named('downsample.0', 'downsample.1'), 4 * channels, 1, stride) : x;
      x = relu(add(shortcut, layer(filtered, named('conv3', 'bn3'), 4 * channels, 1)));
    }
  }
  return x;
}
