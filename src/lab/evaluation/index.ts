export { type PairScores, scoreConstructedPairs } from './constructed-pairs.js';
export {
  type CameraEvaluation,
  type EvaluateOptions,
  evaluateCamera,
  type SplitEvaluation,
} from './evaluate-camera.js';
export { evaluateNetwork } from './evaluate-network.js';
export { evaluateSound, type SoundEvaluation } from './evaluate-sound.js';
export type { IncidentScores } from './incidents.js';
export type { PictureScores } from './pictures.js';
export {
  type DetectionScores,
  type Figures,
  type ScoredRecording,
  type ScoreOptions,
  scoreDetections,
} from './score.js';
export { type HeardRecording, type SoundScores, scoreSounds } from './sound-scores.js';
