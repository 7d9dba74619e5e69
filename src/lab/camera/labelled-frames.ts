import type { Box } from '../../core/box.js';
import type { Frame } from '../../core/frame.js';
import { openVideo } from '../../sources/video.js';
import type { Label, LabelledRecording } from '../datasets/recording.js';

/** A frame with no labels was not labelled. */
export type LabelledFrame = Frame & {
  readonly labels: readonly Label[] | undefined;
  readonly ignored?: readonly Box[] | undefined;
};

export async function* framesOf(recording: LabelledRecording): AsyncGenerator<LabelledFrame, void> {
  for await (const frame of await openVideo(recording.path, recording)) {
    yield { ...frame, labels: recording.labels.get(frame.index), ignored: recording.ignored?.get(frame.index) };
  }
}
