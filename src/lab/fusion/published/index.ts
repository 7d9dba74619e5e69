// The published fusion of radio and pictures, on constructed pairs. See docs/fusion-published.md.
export { evaluatePublishedFusion, type PublishedFusionEvaluation } from './evaluate-published.js';
export type { FusionRecipe } from './recipe.js';
export type { FusionMethod, GroupScores, MethodScores } from './scores.js';
export { type PublishedFusionOptions, trainPublishedFusion } from './train-published.js';
