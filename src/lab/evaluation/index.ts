export {
  type CameraEvaluation,
  type EvaluateOptions,
  evaluateCamera,
  type SplitEvaluation,
} from './evaluate-camera.js';
export type { IncidentScores } from './incidents.js';
export {
  type DetectionScores,
  type Figures,
  type ScoredRecording,
  type ScoreOptions,
  scoreDetections,
} from './score.js';
