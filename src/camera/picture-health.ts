// Notices a picture that cannot show a drone: one that is blank, or has stopped changing.
import type { Health, Sensor } from '../core/evidence.js';
import { largestDeparture } from '../dsp/measures.js';
import type { Plane } from '../dsp/plane.js';
import type { Views } from './scene.js';

/** A camera's calibration shutter freezes the picture for about a second, which is no fault. */
const FAULT_SECONDS = 3;
/** A codec repaints even a frozen picture at each key frame, and takes some frames to settle. */
const REPAINT_SECONDS = 0.5;
/** A 9 Hz camera recorded at 60 frames a second repeats 85% of its frames, and is well. */
const FAULTY_SHARE = 0.9;
const BLANK_LEVELS = 1.5;

interface Stretch {
  problem: Health['problem'];
  readonly startSeconds: number;
  endSeconds: number;
  frames: number;
  faultyFrames: number;
}

export class PictureHealth {
  private stretch: Stretch | undefined;
  private frames = 0;
  private framesAtFault = 0;

  constructor(private readonly sensor: Sensor) {}

  /** Returns a fault once it is over. */
  advance({ current, previous }: Views): Health[] {
    const { timeSeconds } = current;
    const picture = current.pyramid.levels[0]!;
    const isBlank = isFlat(current.pyramid.levels.at(-1)!) && isFlat(picture);
    const isFaulty = isBlank || (previous !== undefined && picture.equals(previous.pyramid.levels[0]!));
    this.frames++;
    if (!isFaulty)
      return this.stretch && timeSeconds - this.stretch.endSeconds > REPAINT_SECONDS ? this.close(false) : [];
    if (!this.stretch) {
      this.stretch = {
        problem: 'blank',
        startSeconds: isBlank ? timeSeconds : previous!.timeSeconds,
        endSeconds: 0,
        frames: 0,
        faultyFrames: 0,
      };
      this.framesAtFault = this.frames - 1;
    }
    if (!isBlank) this.stretch.problem = 'frozen';
    this.stretch.endSeconds = timeSeconds;
    this.stretch.frames = this.frames - this.framesAtFault;
    this.stretch.faultyFrames++;
    return [];
  }

  finish(): Health[] {
    return this.close(this.stretch !== undefined && this.stretch.frames >= this.frames - 1);
  }

  /** A recording that is faulty from end to end is reported however short it is. */
  private close(isWholeRecording: boolean): Health[] {
    const { stretch } = this;
    this.stretch = undefined;
    if (!stretch || stretch.faultyFrames < FAULTY_SHARE * stretch.frames) return [];
    const { problem, startSeconds, endSeconds } = stretch;
    if (endSeconds - startSeconds < FAULT_SECONDS && !isWholeRecording) return [];
    return [{ type: 'health', sensor: this.sensor, problem, startSeconds, endSeconds }];
  }
}

function isFlat(plane: Plane): boolean {
  return largestDeparture(plane, plane.at(0, 0)) <= BLANK_LEVELS;
}
