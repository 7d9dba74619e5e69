import { fileURLToPath } from 'node:url';
import { RADIO_KINDS } from '../core/radio.js';
import { type Model, type ModelMetadata, readModel } from '../nn/model.js';
import { requireConventions, requireKind, requireRecipe } from '../nn/suitability.js';
import { FEATURES } from './features.js';

export const RADIO_MODEL_KIND = 'rf';
export const SHIPPED_RADIO_MODEL = fileURLToPath(new URL('../../models/rf.onnx', import.meta.url));

type Rows = readonly (readonly number[])[];

export interface RadioModel {
  readonly metadata: ModelMetadata;
  /** For each row of features, the share of each of `RADIO_KINDS`. */
  guessBursts(features: Rows): Promise<number[][]>;
  judgeGroups(features: Rows): Promise<number[][]>;
  release(): Promise<void>;
}

export async function loadRadioModel(path = SHIPPED_RADIO_MODEL): Promise<RadioModel> {
  return openRadioModel(await readModel(path), path);
}

async function openRadioModel(model: Model, source: string): Promise<RadioModel> {
  checkRadioModel(model, source);
  const bursts = await model.session(['burstShares']);
  const groups = await model.session(['groupShares']);
  return {
    metadata: model.metadata,
    async guessBursts(features): Promise<number[][]> {
      if (features.length === 0) return [];
      return split((await bursts.run({ burst: joinRows(features) })).burstShares, features.length);
    },
    async judgeGroups(features): Promise<number[][]> {
      if (features.length === 0) return [];
      return split((await groups.run({ group: joinRows(features) })).groupShares, features.length);
    },
    async release(): Promise<void> {
      await Promise.all([bursts.release(), groups.release()]);
    },
  };
}

/** Refuses a model for another sensor, or one whose features this version does not compute. */
export function checkRadioModel({ metadata }: Model, source: string): void {
  requireKind(metadata, source, [RADIO_MODEL_KIND], 'a radio receiver');
  const conventions = requireRecipe(metadata, source, { default: { classes: RADIO_KINDS, preprocessing: FEATURES } });
  requireConventions(metadata, source, conventions);
}

export function joinRows(rows: readonly ArrayLike<number>[]): Float32Array {
  const joined = new Float32Array(rows.length * rows[0]!.length);
  for (const [index, row] of rows.entries()) joined.set(row, index * row.length);
  return joined;
}

function split(values: Float32Array, rows: number): number[][] {
  const split: number[][] = Array.from({ length: rows }, () => []);
  for (let at = 0, width = values.length / rows; at < values.length; at++)
    split[Math.floor(at / width)]!.push(values[at]!);
  return split;
}
