import { fileURLToPath } from 'node:url';
import { SENSORS, type Sensor } from '../core/evidence.js';
import { type Model, type ModelMetadata, readModel } from '../nn/model.js';
import { requireConventions, requireKind, requireRecipe } from '../nn/suitability.js';
import { TOKEN_LAYOUT, type Tokens } from './tokens.js';

export const FUSION_MODEL_KIND = 'fusion';
export const SHIPPED_FUSION_MODEL = fileURLToPath(new URL('../../models/fusion.onnx', import.meta.url));

export interface JointOpinion {
  /** Calibrated: the chance that a drone is present, where this is the highest score in ten seconds. */
  readonly score: number;
  /** The chance that this sensor's newest cue is of a drone, given what the others say. */
  scoreOf(sensor: Sensor): number;
}

export interface FusionModel {
  readonly metadata: ModelMetadata;
  judge(tokens: Tokens): Promise<JointOpinion>;
  release(): Promise<void>;
}

export async function loadFusionModel(path = SHIPPED_FUSION_MODEL): Promise<FusionModel> {
  return openFusionModel(await readModel(path), path);
}

export async function openFusionModel(model: Model, source: string): Promise<FusionModel> {
  checkFusionModel(model, source);
  const session = await model.session(['score', 'sensorScores']);
  return {
    metadata: model.metadata,
    async judge({ tokens, mask }): Promise<JointOpinion> {
      const { score, sensorScores } = await session.run({ tokens, mask });
      return { score: score[0]!, scoreOf: (sensor) => sensorScores[SENSORS.indexOf(sensor)]! };
    },
    release: () => session.release(),
  };
}

export function checkFusionModel({ metadata }: Model, source: string): void {
  requireKind(metadata, source, [FUSION_MODEL_KIND], 'fusion');
  requireConventions(metadata, source, requireRecipe(metadata, source, { default: { preprocessing: TOKEN_LAYOUT } }));
}
