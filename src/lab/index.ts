// Datasets, simulation, training and evaluation: `import ... from 'lapwing/lab'`.
export { type SoundTrainingOptions, trainSound } from './acoustic/train-sound.js';
export { trainCamera } from './camera/train-camera.js';
export * from './datasets/index.js';
export * from './evaluation/index.js';
export { evaluateScenarios, evaluateScenes, type SceneEvaluationOptions } from './fusion/evaluate-scenes.js';
export { type Footage, loadFootage } from './fusion/footage.js';
export * from './fusion/published/index.js';
export type { MixScores, SceneScores } from './fusion/score-timelines.js';
export { type FusionTrainingOptions, trainFusion } from './fusion/train-fusion.js';
export {
  evaluateRadio,
  type RadioDetectionRate,
  type RadioEvaluation,
  type RadioEvaluationOptions,
} from './radio/evaluate-radio.js';
export * from './radio/published/index.js';
export { type RadioTrainingOptions, trainRadio } from './radio/train-radio.js';
export { DEMO_SCENE, type Flight, type SimulatedFrame, type SkyScene, simulateSky } from './simulation/flight.js';
export * from './simulation/radio/index.js';
export type { TrainingOptions, TrainingProgress } from './training.js';
export { type ColourTrainingOptions, trainColour } from './whole-frame/train-colour.js';
