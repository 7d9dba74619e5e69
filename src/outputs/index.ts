// What `lapwing detect --out` writes.
//
//   const plan = await prepareOutputs(directory, inputPaths);   // main thread
//   const writer = new RecordingWriter(plan.recordings[i], sensor, videoOptions);   // any thread
//   writer.add(finding);                                        // as findings stream
//   const summary = await writer.finish(signal);                // or writer.abort()
//   await writeIndex(plan, summariesAndFailures);               // main thread, for a batch
//
// On Ctrl-C, `discardUnfinishedOutputs(plan)` clears up after every thread.
export { discardUnfinishedOutputs, type OutputPlan, prepareOutputs, type RecordingPlan } from './plan.js';
export { RecordingWriter } from './recording-writer.js';
export { writeIndex } from './report/index-page.js';
export type { FailedRecording, RecordingSummary } from './summary.js';
