// Notices a picture that cannot show a drone: one that is blank or dark, or has stopped changing.
import type { Health, Sensor } from '../core/evidence.js';
import { largestDeparture, smallChange, spreadOf } from '../dsp/measures.js';
import type { Plane } from '../dsp/plane.js';
import { BurntInClock, clockRowsOf } from './burnt-in-clock.js';
import { CODEC_LEVELS, LONGEST_REPEAT_SECONDS } from './repeats.js';
import type { Views } from './scene.js';

/** A camera's calibration shutter freezes the picture for about a second, which is no fault. */
const FAULT_SECONDS = 3;
/** A codec repaints even a frozen picture at each key frame, so runs this close together are one fault. */
const REPAINT_SECONDS = 1;
/** What a codec adds to a frozen picture between key frames, overall. */
const CODEC_RMS_LEVELS = 0.08;
const BLANK_LEVELS = 1.5;
/** A colour picture darker than this on average holds little but noise. A clear thermal sky can be as dark. */
const DARK_LEVELS = 10;

export class PictureHealth {
  /** The unbroken run of faulty frames that includes the last one. */
  private run: Health | undefined;
  private fault: Health | undefined;
  private lastChangeLevels = Infinity;
  private hasBeenWell = false;
  private readonly clock = new BurntInClock();

  constructor(private readonly sensor: Sensor) {}

  get problem(): Health['problem'] | undefined {
    return this.fault && isLong(this.fault) ? this.fault.problem : undefined;
  }

  /** Returns a fault once it is over. */
  advance(views: Views): Health[] {
    const { timeSeconds } = views.current;
    const problem = this.problemOf(views);
    this.hasBeenWell ||= !problem && views.previous !== undefined;
    const startSeconds = this.run?.startSeconds ?? (views.previous ?? views.current).timeSeconds;
    this.run = problem && { type: 'health', sensor: this.sensor, problem, startSeconds, endSeconds: timeSeconds };
    if (this.run && timeSeconds - startSeconds >= LONGEST_REPEAT_SECONDS) {
      this.fault = { ...(this.fault ?? this.run), endSeconds: timeSeconds };
    }
    return this.fault && timeSeconds - this.fault.endSeconds > REPAINT_SECONDS ? this.endFault() : [];
  }

  /** A recording that is faulty from end to end is reported however short it is. */
  finish(): Health[] {
    return this.run && !this.hasBeenWell ? [this.run] : this.endFault();
  }

  private problemOf({ current: { pyramid, timeSeconds }, previous }: Views): Health['problem'] | undefined {
    const picture = pyramid.levels[0]!;
    // The smallest level answers for nearly every picture at next to no cost.
    const smallest = pyramid.levels.at(-1)!;
    if (isFlat(smallest) && isFlat(picture)) return 'blank';
    const earlier = previous?.pyramid.levels[0];
    if (earlier && this.isFrozen(picture, earlier, timeSeconds)) return 'frozen';
    return this.sensor === 'visible' && spreadOf(smallest).mean < DARK_LEVELS ? 'blank' : undefined;
  }

  private isFrozen(picture: Plane, earlier: Plane, timeSeconds: number): boolean {
    const changeLevels = smallChange(picture, earlier, CODEC_LEVELS, 0);
    // A hasty codec flips between two versions of a frozen picture. A live one never changes by the very same amount.
    const isFlipping = changeLevels < Infinity && changeLevels === this.lastChangeLevels;
    this.lastChangeLevels = changeLevels;
    if (changeLevels < CODEC_RMS_LEVELS || isFlipping) return true;
    const isMiddleStill = smallChange(picture, earlier, CODEC_LEVELS, clockRowsOf(picture)) < CODEC_RMS_LEVELS;
    return isMiddleStill && this.clock.isTicking(picture, earlier, timeSeconds);
  }

  private endFault(): Health[] {
    const { fault } = this;
    this.fault = undefined;
    return fault && isLong(fault) ? [fault] : [];
  }
}

export function isLong({ startSeconds, endSeconds }: Health): boolean {
  return endSeconds - startSeconds >= FAULT_SECONDS;
}

function isFlat(plane: Plane): boolean {
  return largestDeparture(plane, plane.at(0, 0)) <= BLANK_LEVELS;
}
