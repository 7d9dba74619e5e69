// Finds the direction of one plane wave, of sound or radio, by steering an array of any layout over the sky.
import {
  type Aim,
  compassDegrees,
  degreesOf,
  radiansOf,
  turnDegrees,
  unitVectorOf,
  type Vector,
} from '../../core/angles.js';
import type { Direction } from '../../core/bearing.js';
import { clamp, dot, mean, sum } from '../../core/numbers.js';
import { Correlations, type Look } from './correlations.js';
import { pairsOf } from './spectra.js';

interface Peak extends Aim {
  readonly power: number;
}

/** An array that spans more wavelengths than this has too many narrow lobes to search. */
export const MOST_WAVELENGTHS_ACROSS = 16;
const WIDEST_STEP_DEGREES = 8;
const FINEST_STEP_DEGREES = 0.01;
/** Overhead, there is no azimuth. */
const HIGHEST_DEGREES = 86;
/** Only an array with some height can tell below from above. */
const LOWEST_DEGREES = { flat: 0, tall: -20 };
const TALL_SHARE = 0.2;
/** A pure plane wave fits at 1, and noise well under this. */
const LEAST_FIT = 0.45;
/** A few looks at noise can fit well by chance, but they are weak. */
const LEAST_STRENGTH_PER_PAIR = 0.5;
/** Another lobe that comes this near the best one leaves the direction in doubt. */
const RIVAL_SHARE = 0.9;
/** So does one that trails it by less than this many times the power which neither one wave nor noise explains. */
const UNEXPLAINED_MARGIN = 2;
/** The most that noise alone takes from the power, for each phase that is measured. */
const NOISE_LOSS = 0.03;
const LOBES_CLIMBED = 4;
const WORST_ELEVATION_DEVIATION_DEGREES = 4;
/** Of the wave's speed and the array's size together. */
const SCALE_DEVIATION = 0.025;

export function spanMetresOf(elements: readonly Vector[]): number {
  return Math.max(...baselinesOf(elements).map((baseline) => Math.hypot(...baseline)));
}

export class SteeredArray {
  private readonly baselines: readonly Vector[];
  private readonly spanMetres: number;
  private readonly isTall: boolean;

  /** In metres. */
  constructor(private readonly elements: readonly Vector[]) {
    this.baselines = baselinesOf(elements);
    this.spanMetres = spanMetresOf(elements);
    this.isTall = this.baselines.some(([, , up]) => Math.abs(up) > TALL_SHARE * this.spanMetres);
  }

  /**
   * The groups of looks should err independently. `builtToMetres` is the error in each element's path that even a
   * careful builder leaves. Noise, an ambiguous layout or two equal sources give nothing.
   */
  directionOf(groups: readonly (readonly Look[])[], builtToMetres: number): Direction | undefined {
    const heard = groups.filter((looks) => weightsOf(looks).length > 0);
    const weights = weightsOf(heard.flat());
    const strength = sum(weights);
    if (heard.length < 2 || strength < LEAST_STRENGTH_PER_PAIR * this.baselines.length) return undefined;
    const shortestMetres = Math.min(...heard.flat().map((look) => look.wavelengthMetres));
    if (this.spanMetres > MOST_WAVELENGTHS_ACROSS * shortestMetres) return undefined;
    const parts = heard.map((looks) => Correlations.of(this.baselines, looks, shortestMetres));
    const whole = parts.reduce((total, part) => total.plus(part, 1));
    const stepDegrees = Math.min(WIDEST_STEP_DEGREES, degreesOf(shortestMetres / this.spanMetres / 3));
    const [best, ...others] = this.lobesOf(whole, stepDegrees);
    if (!best || best.elevationDegrees >= HIGHEST_DEGREES || best.power < LEAST_FIT * strength) return undefined;
    const turnTo = (peak: Peak): number => turnDegrees(best.azimuthDegrees, peak.azimuthDegrees);
    const unexplained = strength - best.power - NOISE_LOSS * weights.length;
    const rivalPower = Math.min(RIVAL_SHARE * best.power, best.power - UNEXPLAINED_MARGIN * unexplained);
    if (others.some((peak) => peak.power > rivalPower && Math.abs(turnTo(peak)) > stepDegrees)) return undefined;

    // Two measures of error, and the worse counts: the bands disagree (the jackknife), or the pairs do.
    const trials = parts.map((part) => this.climb(whole.plus(part, -1), best, stepDegrees / 4));
    const misfitMetres = Math.max(builtToMetres, this.misfitMetres(whole, best));
    const [sideways, upward] = this.leverageMetres(best);
    const elevationDeviation = Math.hypot(
      Math.max(jackknife(trials.map((trial) => trial.elevationDegrees)), degreesOf(misfitMetres / upward)),
      this.isTall ? 0 : degreesOf(SCALE_DEVIATION) / Math.tan(radiansOf(best.elevationDegrees)),
    );
    return {
      azimuthDegrees: compassDegrees(best.azimuthDegrees),
      elevationDegrees: elevationDeviation < WORST_ELEVATION_DEVIATION_DEGREES ? best.elevationDegrees : undefined,
      deviationDegrees: Math.max(jackknife(trials.map(turnTo)), degreesOf(misfitMetres / sideways)),
    };
  }

  private get lowestDegrees(): number {
    return this.isTall ? LOWEST_DEGREES.tall : LOWEST_DEGREES.flat;
  }

  /** The strongest first. */
  private lobesOf(correlations: Correlations, stepDegrees: number): Peak[] {
    const count = Math.ceil(360 / stepDegrees);
    const ridge = Array.from({ length: count }, (_, index) => {
      let top = peakAt(correlations, (360 * index) / count, HIGHEST_DEGREES);
      for (let elevation = this.lowestDegrees; elevation < HIGHEST_DEGREES; elevation += stepDegrees) {
        const peak = peakAt(correlations, top.azimuthDegrees, elevation);
        if (peak.power > top.power) top = peak;
      }
      return top;
    });
    const byPower = (a: Peak, b: Peak): number => b.power - a.power;
    return ridge
      .filter(({ power }, index) => power > ridge.at(index - 1)!.power && power >= ridge[(index + 1) % count]!.power)
      .sort(byPower)
      .slice(0, LOBES_CLIMBED)
      .map((peak) => this.climb(correlations, peak, stepDegrees / 2))
      .sort(byPower);
  }

  private climb(correlations: Correlations, from: Aim, firstStepDegrees: number): Peak {
    let top = peakAt(correlations, from.azimuthDegrees, from.elevationDegrees);
    for (let step = firstStepDegrees; step > FINEST_STEP_DEGREES; ) {
      const start = top;
      for (const by of [-step, step]) {
        const elevationDegrees = clamp(start.elevationDegrees + by, this.lowestDegrees, HIGHEST_DEGREES);
        const turned = peakAt(correlations, start.azimuthDegrees + by, start.elevationDegrees);
        const raised = peakAt(correlations, start.azimuthDegrees, elevationDegrees);
        if (turned.power > top.power) top = turned;
        if (raised.power > top.power) top = raised;
      }
      if (top === start) step /= 2;
    }
    return top;
  }

  /** The error in the path to each element that would explain why the pairs disagree. Three elements cannot disagree. */
  private misfitMetres(correlations: Correlations, aim: Aim): number {
    const { length } = this.elements;
    const misfits = correlations.misfitsMetres(unitVectorOf(aim));
    return length > 3 ? Math.sqrt(dot(misfits, misfits) / length / (length - 3)) : 0;
  }

  /** How much the paths to the elements change for a radian of azimuth, and of elevation. */
  private leverageMetres(aim: Aim): [number, number] {
    const spreadAlong = (axis: Aim): number =>
      Math.sqrt(sum(this.baselines.map((baseline) => dot(baseline, unitVectorOf(axis)) ** 2)) / this.elements.length);
    const levelShare = Math.hypot(...unitVectorOf(aim).slice(0, 2));
    return [
      levelShare * spreadAlong({ azimuthDegrees: aim.azimuthDegrees + 90, elevationDegrees: 0 }),
      spreadAlong({ ...aim, elevationDegrees: aim.elevationDegrees + 90 }),
    ];
  }
}

function baselinesOf(elements: readonly Vector[]): Vector[] {
  return pairsOf(elements.length).map(([first, second]) => {
    const [a, b] = [elements[first]!, elements[second]!];
    return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
  });
}

function peakAt(correlations: Correlations, azimuthDegrees: number, elevationDegrees: number): Peak {
  const power = correlations.powerToward(unitVectorOf({ azimuthDegrees, elevationDegrees }));
  return { azimuthDegrees, elevationDegrees, power };
}

/** Of each phase that counts at all. Their sum is the power if every phase agreed. */
function weightsOf(looks: readonly Look[]): number[] {
  const weights = [];
  for (const { leads } of looks)
    for (let at = 0; at < leads.length; at += 2) weights.push(Math.sqrt(leads[at]! ** 2 + leads[at + 1]! ** 2));
  return weights.filter((weight) => weight > 0);
}

/** The standard error of an estimate, from what it becomes as each group is left out. */
function jackknife(values: readonly number[]): number {
  const middle = mean(values);
  return Math.sqrt((values.length - 1) * mean(values.map((value) => (value - middle) ** 2)));
}
