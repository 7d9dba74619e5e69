import { z } from 'zod';
import { concat, dense, type Graph, mean, resNet50, type Value } from '../../../nn/index.js';
import { PICTURE_KINDS } from '../../../radio/published/pictures.js';
import { RADIO_TASKS, type RadioTask } from '../../datasets/radio.js';
import { parseSwitches } from '../../switches.js';

export const MODEL_KIND = 'rf-pictures';
export const BACKBONE_NAME = 'resnet';
export const DEFAULT_BACKBONE = 'timm/resnet50.a1_in1k';
export const TASK_NAMES = Object.keys(RADIO_TASKS) as RadioTask[];

const schema = z.strictObject({
  eemd: z.boolean().default(true),
  compression: z.boolean().default(true),
  picture: z.enum(PICTURE_KINDS).default('persistence'),
  pixels: z.int().min(32).max(512).multipleOf(4).default(224),
  /** The most that are taken from one recording. */
  pictures: z.int().min(1).max(64).default(8),
  csvReading: z.enum(['iq', 'real']).default('iq'),
  /** Each has its own last layer and loss, on one ResNet. */
  tasks: z.array(z.enum(TASK_NAMES)).min(1).default(TASK_NAMES),
});

/** The switches of the published recipe. A model carries its own. */
export type RadioRecipe = z.infer<typeof schema>;

/** What is left out is as published. `origin` names the switches in a message. */
export function radioRecipe(switches: object, origin?: string): RadioRecipe {
  return parseSwitches(schema, switches, origin);
}

/** Logits for each task, from grey pictures that run from 0 to 1. */
export function radioNetwork(graph: Graph, { pixels, tasks }: RadioRecipe): Record<string, Value> {
  const grey = graph.input('pictures', [1, pixels, pixels]);
  const features = mean(resNet50(concat([grey, grey, grey], 1), BACKBONE_NAME), [2, 3]);
  const head = (task: RadioTask): Value => dense(features, task, RADIO_TASKS[task].length, { gain: 0.1 });
  return Object.fromEntries(tasks.map((task) => [task, head(task)]));
}
