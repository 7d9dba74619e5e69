import { FUSION_NETWORKS, tokenInputs } from '../../../fusion/published/network.js';
import { countMultiplyAdds, type Model } from '../../../nn/index.js';
import { requireKind } from '../../../nn/suitability.js';
import type { LabelledRecording } from '../../datasets/index.js';
import { separateUnseen } from '../../evaluation/unseen.js';
import { encoderNetworks } from './encoders.js';
import { fusionRecipe, MODEL_KIND, tokenLengths } from './recipe.js';
import { type GroupScores, scoreSubjects } from './scores.js';
import { encodeSubjects, photosOf, type TokenOptions } from './subjects.js';

export interface PublishedFusionEvaluation {
  readonly photos: number;
  /** The names of recordings that the model or its encoders were trained on. */
  readonly leftOut: readonly string[];
  readonly groups: readonly GroupScores[];
  /** For one pair. */
  readonly multiplyAdds: { readonly crossAttention: number; readonly encoders: number };
}

/** Pairs the photos with radio from the simulator's held-out settings. `source` names the model in messages. */
export async function evaluatePublishedFusion(
  recordings: readonly LabelledRecording[],
  model: Model,
  { source = 'the model', ...options }: TokenOptions & { readonly source?: string } = {},
): Promise<PublishedFusionEvaluation> {
  requireKind(model.metadata, source, [MODEL_KIND], 'the published fusion');
  const { preprocessing, trainedOn } = model.metadata;
  const recipe = fusionRecipe(preprocessing, source);
  const { unseen, seen } = await separateUnseen(recordings, trainedOn, options.signal);
  const subjects = await encodeSubjects(photosOf(unseen), model, recipe, 'held-out', options);
  return {
    photos: subjects.length,
    leftOut: seen.map(({ name }) => name),
    groups: await scoreSubjects(subjects, model, recipe.repeats, options),
    multiplyAdds: {
      crossAttention: countMultiplyAdds((graph) =>
        FUSION_NETWORKS.crossAttention(tokenInputs(graph, tokenLengths(recipe)), 'counted'),
      ),
      encoders: countMultiplyAdds((graph) => encoderNetworks(graph, recipe)),
    },
  };
}
