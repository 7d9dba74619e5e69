// The published radio recipe: its datasets, training and evaluation. See docs/radio-published.md.
export * from '../../../radio/published/index.js';
export { holdsRadio, type LabelledRadio, loadRadio, RADIO_TASKS, type RadioTask } from '../../datasets/radio.js';
export { evaluatePublishedRadio, type PublishedRadioEvaluation } from './evaluate-published.js';
export type { RadioRecipe } from './recipe.js';
export type { TaskScores } from './scores.js';
export { type SimulatedDatasetOptions, writeSimulatedDataset } from './simulated-dataset.js';
export { type PublishedRadioOptions, trainPublishedRadio } from './train-published.js';
