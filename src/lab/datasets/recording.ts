import type { Box } from '../../core/box.js';
import type { CameraClass } from '../../core/evidence.js';

export interface Label {
  readonly class: CameraClass;
  readonly box: Box;
  /** The object's identity, where the labels give one. */
  readonly track?: number;
}

export interface LabelledRecording {
  readonly name: string;
  /** A video, a still or a folder of frames: anything that `openVideo` reads. */
  readonly path: string;
  /** By frame index. An empty list means "no target"; a missing frame was not labelled. */
  readonly labels: ReadonlyMap<number, readonly Label[]>;
  /** It has no labels, but is known to show no drone. It may show birds and aircraft. */
  readonly droneFree?: boolean;
  /** By frame index: regions marked "do not score". What lies in one is neither a target nor background. */
  readonly ignored?: ReadonlyMap<number, readonly Box[]>;
  /** The rate of a folder of frames, where the dataset states it. Pass it to `openVideo`. */
  readonly frameRateHz?: number;
  readonly split?: string;
  readonly distance?: string;
  /** The place where it was filmed, so that one place can be left out of training. */
  readonly scene?: string;
}
