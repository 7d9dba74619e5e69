// The last few seconds of every sensor's cues, as the tokens that the attention network reads.
import { CAMERA_CLASSES, type Cue, DEFAULT_MIN_SCORE, type Present, SENSORS } from '../core/evidence.js';
import { clamp, logit } from '../core/numbers.js';

const SLOT_SECONDS = 0.5;
/** Tokens for each sensor, newest first. */
export const SLOT_COUNT = 6;
const MEMORY_SECONDS = SLOT_COUNT * SLOT_SECONDS;
/** The last says whether the cue raised an alarm by itself. */
export const FEATURE_COUNT = SENSORS.length + CAMERA_CLASSES.length + 6;
export const TOKEN_LAYOUT = { sensors: SENSORS, slots: SLOT_COUNT, slotSeconds: SLOT_SECONDS, features: FEATURE_COUNT };

/** A cue still speaks for this long. DroneID comes every 0.6 s, and sound is judged twice a second. */
const FRESH_SECONDS = 1;
const SUREST_LOG_ODDS = 5;

interface Token {
  readonly cue: Cue;
  readonly heardSeconds: number;
  readonly isAlarming: boolean;
}

export interface Tokens {
  readonly tokens: Float32Array;
  /** 1 for a token, and 0 for an empty place. */
  readonly mask: Float32Array;
}

/** A quiet sensor gives no cue, so here it is the same as a missing one, and cannot count against another. */
export class CueMemory {
  private readonly bySensor: Token[][] = SENSORS.map(() => []);

  /** Each sensor keeps its most drone-like cue of each half second. */
  add(timeSeconds: number, { cues, evidence }: Present): void {
    for (const cue of cues) {
      const tokens = this.bySensor[SENSORS.indexOf(cue.sensor)]!;
      const token = { cue, heardSeconds: timeSeconds, isAlarming: evidence.some((each) => isOfOneThing(each, cue)) };
      const [newest] = tokens;
      if (!newest || slotOf(timeSeconds) > slotOf(newest.heardSeconds)) tokens.unshift(token);
      else if (isOfOneThing(newest.cue, cue) || cue.scores.drone > newest.cue.scores.drone) tokens[0] = token;
      if (tokens.length > SLOT_COUNT) tokens.pop();
    }
  }

  /** The newest cue of each sensor that, by itself, takes it for a drone. */
  suspectsAt(timeSeconds: number): Cue[] {
    const suspects: Cue[] = [];
    for (const [newest] of this.bySensor) {
      const isFresh = newest && timeSeconds - newest.heardSeconds <= FRESH_SECONDS;
      if (isFresh && newest.cue.scores.drone >= DEFAULT_MIN_SCORE) suspects.push(newest.cue);
    }
    return suspects;
  }

  /** Whether a sensor has lately raised the alarm by itself. */
  isAlarmingAt(timeSeconds: number): boolean {
    return this.bySensor
      .flat()
      .some(({ isAlarming, heardSeconds }) => isAlarming && timeSeconds - heardSeconds <= MEMORY_SECONDS);
  }

  tokensAt(timeSeconds: number): Tokens {
    const mask = new Float32Array(SENSORS.length * SLOT_COUNT);
    const tokens = new Float32Array(mask.length * FEATURE_COUNT);
    for (const [sensor, kept] of this.bySensor.entries()) {
      for (const [slot, token] of kept.entries()) {
        const staleness = (timeSeconds - token.heardSeconds) / MEMORY_SECONDS;
        if (staleness > 1) break;
        const place = sensor * SLOT_COUNT + slot;
        mask[place] = 1;
        tokens[place * FEATURE_COUNT + sensor] = 1;
        tokens.set(featuresOf(token, Math.max(0, staleness)), place * FEATURE_COUNT + SENSORS.length);
      }
    }
    return { tokens, mask };
  }
}

/** An encoder's answers rather than its hidden layers, so that a site can fine-tune one without breaking the fusion. */
function featuresOf({ cue, isAlarming }: Token, staleness: number): number[] {
  const { scores, timeSeconds, sinceSeconds, hasMoved } = cue;
  return [
    ...CAMERA_CLASSES.map((name) => scores[name] ?? 0),
    clamp(logit(scores.drone) / SUREST_LOG_ODDS, -1, 1),
    staleness,
    Math.min(1, Math.log1p(Math.max(0, timeSeconds - sinceSeconds)) / 2),
    Number(hasMoved ?? false),
    Number(scores.drone >= DEFAULT_MIN_SCORE),
    Number(isAlarming),
  ];
}

function slotOf(seconds: number): number {
  return Math.floor(seconds / SLOT_SECONDS);
}

function isOfOneThing(a: Omit<Cue, 'scores'>, b: Cue): boolean {
  return a.source === b.source && a.track === b.track && a.description === b.description && a.sensor === b.sensor;
}
