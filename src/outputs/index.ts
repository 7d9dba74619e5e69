// What `lapwing detect --out` writes. Plan a batch with `prepareOutputs`; on any thread, feed each recording's findings
// to a `RecordingWriter` and finish or abort it; then list the results with `writeIndex`.
export { type OutputPlan, prepareOutputs, type RecordingPlan } from './plan.js';
export type { CaptureStart, RadioFindings } from './radio-findings.js';
export { RecordingWriter } from './recording-writer.js';
export { writeIndex } from './report/index-page.js';
export type { FailedRecording, RecordingSummary } from './summary.js';
