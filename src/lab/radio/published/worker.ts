import { parentPort } from 'node:worker_threads';
import { InputError } from '../../../core/errors.js';
import { drawRecording } from './draw-recording.js';
import { writeSimulatedRecording } from './simulated-files.js';

const WORK = { drawRecording, writeSimulatedRecording };
export type Work = typeof WORK;

/** An error's class does not survive the way between threads. */
export type Answer<Result> = { readonly result: Result } | { readonly fault: string };

parentPort!.on('message', async ({ name, job }: { name: keyof Work; job: never }) => {
  try {
    parentPort!.postMessage({ result: await WORK[name](job) });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    parentPort!.postMessage({ fault: error.message });
  }
});
