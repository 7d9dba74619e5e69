// YOLO26n's network alone: no decoding, resizing, box filtering or tracking, and no start-up.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { cpuMillisecondsOf } from '../measure.js';
import { PEERS_FOLDER, runPython } from './python.js';

const WARM_UP_RUNS = 10;
const TIMED_RUNS = 100;

/** Two ways to time it on one thread, each giving CPU milliseconds a frame. Compare with the faster. */
export async function yoloTrials(
  width: number,
  height: number,
): Promise<{ yoloFromPython: () => number; yoloFromNode: () => Promise<number> }> {
  const path = join(PEERS_FOLDER, `yolo26n-${width}x${height}.onnx`);
  if (!existsSync(path)) runPython('export_yolo.py', width, height, path);
  const session = await InferenceSession.create(path, { intraOpNumThreads: 1, interOpNumThreads: 1 });
  const image = new Tensor(new Float32Array(3 * height * width).fill(0.5), [1, 3, height, width]);
  const run = async (times: number): Promise<void> => {
    for (let i = 0; i < times; i++) await session.run({ [session.inputNames[0]!]: image });
  };
  return {
    yoloFromPython: () => Number(runPython('time_onnx.py', path, WARM_UP_RUNS, TIMED_RUNS)),
    yoloFromNode: async () => {
      await run(WARM_UP_RUNS);
      return (await cpuMillisecondsOf(() => run(TIMED_RUNS))) / TIMED_RUNS;
    },
  };
}
