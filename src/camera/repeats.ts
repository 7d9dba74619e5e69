// Notices a slow camera recorded at a higher rate. A repeated picture would show a flying target as standing still.
import { smallChange } from '../dsp/measures.js';
import type { Views } from './scene.js';

/** A camera of 5 Hz or more repeats each picture for less than this. */
export const LONGEST_REPEAT_SECONDS = 0.2;
/** What a codec adds to an unchanged picture between key frames, at its worst pixel. */
export const CODEC_LEVELS = 3;
/** A codec leaves many pictures of a calm sky unchanged too, but with no rhythm. So most must come this many times. */
const FEWEST_SHOWINGS = 3;
const LEAST_SHARE = 0.65;
const MEMORY_PICTURES = 12;

export class Repeats {
  /** Of the latest pictures, those that were shown as a slow camera's are. */
  private share = 0;
  private picture = { showings: 0, firstSeconds: 0, isBrief: true };

  /** Call for each frame. A picture that stays for longer than a slow camera's would is no repeat. */
  isRepeat({ current: { pyramid, timeSeconds }, previous }: Views): boolean {
    const { picture } = this;
    const earlier = previous?.pyramid.levels[0];
    if (earlier && smallChange(pyramid.levels[0]!, earlier, CODEC_LEVELS, 0) < Infinity) {
      picture.showings++;
      picture.isBrief = timeSeconds - picture.firstSeconds < LONGEST_REPEAT_SECONDS;
      return picture.isBrief && this.share > LEAST_SHARE;
    }
    this.share += (Number(picture.isBrief && picture.showings >= FEWEST_SHOWINGS) - this.share) / MEMORY_PICTURES;
    this.picture = { showings: 1, firstSeconds: timeSeconds, isBrief: true };
    return false;
  }
}
