// ImageNet weights to start training from, out of a timm checkpoint on the Hugging Face hub or in a file.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { IMAGENET_DEVIATION, IMAGENET_MEAN } from '../nn/backbones/picture-input.js';
import { Graph, sizeOf, type Value, type Weights } from '../nn/graph.js';
import { type Recording, withCoordinateAttention } from '../nn/index.js';
import { parseSafetensors, type Tensor } from '../nn/safetensors.js';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const NORM_PARTS: Readonly<Record<string, string>> = {
  weight: 'scale',
  bias: 'shift',
  running_mean: 'mean',
  running_var: 'variance',
};

const colours = z.array(z.number()).length(3);
const configuration = z.object({
  architecture: z.string().optional(),
  pretrained_cfg: z.object({ mean: colours, std: colours }).optional(),
});

export interface Backbone {
  /** Named as the network names them under `name`, with the checkpoint's own classifier as a dense layer. */
  readonly weights: Weights;
  /** For a model's list of what it was trained on. */
  readonly source: Recording;
}

/**
 * `source` is a safetensors file, or a hub name, which is downloaded once. A checkpoint that does not hold every weight
 * of `network(pictures, name)` is refused.
 */
export async function loadBackbone(
  source: string,
  name: string,
  network: (pictures: Value, name: string) => unknown,
): Promise<Backbone> {
  const isOnHub = !existsSync(source) && HUB_NAME.test(source) && !source.endsWith('.safetensors');
  const path = isOnHub ? await download(source) : source;
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(
      `${source}: cannot read the backbone (${error.code === 'ENOENT' ? 'no such file' : error.code})`,
    );
  });
  const { architecture, pretrained_cfg: colour } = await readConfiguration(join(dirname(path), 'config.json'));
  if (architecture?.startsWith('tf_')) {
    throw new InputError(
      `${source}: checkpoints ported from TensorFlow pad their pictures in another way; choose one without "tf_"`,
    );
  }
  const weights = withCoordinateAttention(renamed(parseSafetensors(bytes, source), name));
  weights.set(`${name}.input.mean`, Float32Array.from(colour?.mean ?? IMAGENET_MEAN));
  weights.set(`${name}.input.deviation`, Float32Array.from(colour?.std ?? IMAGENET_DEVIATION));

  const graph = new Graph('inference');
  network(graph.input('pictures', [3, 128, 128]), name);
  for (const [wanted, { value }] of graph.weights) {
    if (weights.get(wanted)?.length !== sizeOf(value.shape)) {
      throw new InputError(
        `${source}: this is another network than the recipe needs (it has no ${wanted} of [${value.shape}])`,
      );
    }
  }
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  return { weights, source: { name: isOnHub ? source : (architecture ?? 'backbone'), sha256 } };
}

function renamed(tensors: ReadonlyMap<string, Tensor>, prefix: string): Weights {
  return new Map(
    [...tensors].map(([name, { shape, data }]) => {
      const [layer, part] = [name.slice(0, name.lastIndexOf('.')), name.slice(name.lastIndexOf('.') + 1)];
      if (tensors.has(`${layer}.running_mean`)) return [`${prefix}.${layer}.${NORM_PARTS[part]}`, data];
      // PyTorch stores a dense layer's weights by output, and Lapwing by input.
      const [units, features] = shape as [number, number];
      const byInput =
        shape.length === 2 ? data.map((_, at) => data[(at % units) * features + Math.floor(at / units)]!) : data;
      return [`${prefix}.${name}`, byInput];
    }),
  );
}

/** timm keeps this beside the weights. Without it, ImageNet's usual colours apply. */
async function readConfiguration(path: string): Promise<z.infer<typeof configuration>> {
  if (!existsSync(path)) return {};
  try {
    return configuration.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch {
    throw new InputError(`${path}: not the configuration of a timm checkpoint`);
  }
}

async function download(hubName: string): Promise<string> {
  const { HF_ENDPOINT = 'https://huggingface.co', XDG_CACHE_HOME = join(homedir(), '.cache') } = process.env;
  const folder = join(XDG_CACHE_HOME, 'lapwing', 'backbones', hubName);
  for (const file of ['config.json', 'model.safetensors']) {
    if (existsSync(join(folder, file))) continue;
    try {
      const response = await fetch(`${HF_ENDPOINT}/${hubName}/resolve/main/${file}`);
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      await writeFile(join(folder, file), new Uint8Array(await response.arrayBuffer()));
    } catch (error) {
      const cause = (error as Error).message;
      throw new InputError(
        `${hubName}: cannot download ${file} (${cause}); give the path of a safetensors file instead`,
      );
    }
  }
  return join(folder, 'model.safetensors');
}
