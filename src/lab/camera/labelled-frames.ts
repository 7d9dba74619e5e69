import type { Box } from '../../core/box.js';
import type { CameraSensor } from '../../core/evidence.js';
import type { Frame } from '../../core/frame.js';
import { openVideo } from '../../sources/video.js';
import type { Label, LabelledRecording } from '../datasets/recording.js';

/** A frame with no labels was not labelled. */
export type LabelledFrame = Frame & {
  readonly labels: readonly Label[] | undefined;
  readonly ignored?: readonly Box[] | undefined;
};

/** A recording as training reads it. */
export interface Clip {
  readonly name: string;
  frames(): AsyncIterable<LabelledFrame>;
}

export function clipOf(recording: LabelledRecording, sensor: CameraSensor): Clip {
  const options = { frameRateHz: recording.frameRateHz, sensor };
  return {
    name: recording.name,
    async *frames(): AsyncGenerator<LabelledFrame, void> {
      for await (const frame of await openVideo(recording.path, options)) {
        yield { ...frame, labels: recording.labels.get(frame.index), ignored: recording.ignored?.get(frame.index) };
      }
    },
  };
}
