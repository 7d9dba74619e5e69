// Draws the patch network's training examples. Backgrounds, tones, blur and noise vary alike for every class,
// because in real footage the place and the camera give the class away.

import { CLUTTER } from '../../camera/network-shapes.js';
import { levelForBox, levelForCandidate, PATCH_SIDE, type Patch, type Spot } from '../../camera/patch.js';
import { SENSOR_TRAITS } from '../../camera/sensors.js';
import { type Box, boxAround, centreOf, distanceBetween, type Point } from '../../core/box.js';
import { InputError } from '../../core/errors.js';
import { CAMERA_CLASSES, type CameraClass, type CameraSensor } from '../../core/evidence.js';
import { clamp } from '../../core/numbers.js';
import type { Random } from '../../core/random.js';
import type { Label } from '../datasets/recording.js';
import type { Stroke } from '../simulation/canvas.js';
import { drawFixture } from '../simulation/fixtures.js';
import { BOX_SLACK_PIXELS, daylight, drawFlyer, labelBox, project } from '../simulation/flyers.js';
import { drawTraffic } from '../simulation/traffic.js';
import { Easel, SHARE_MOTIONLESS } from './easel.js';
import { Lens, rangeOf } from './layers.js';
import type { Footage, Moment } from './moments.js';
import { PROFILES } from './profiles.js';

const HALF = PATCH_SIDE / 2;
const SHARE_PASTED = 0.5;
const SHARE_SIMULATED = 0.2;
/** A camera focused on the sky blurs what comes near, and only small things do. */
const SHARE_DEFOCUSED = 0.4;
/** Simulated targets that overflow the patch, from which the network learns to ask for a coarser level. */
const SHARE_TOO_NEAR = 0.25;
/** Many cameras enlarge their sensor's picture before they encode it. */
const SHARE_ENLARGED = 0.12;
const ENLARGED_ZOOM = 1.6;
const SHARE_MISTAKES = 0.5;
/** Of real clutter, where there are backgrounds. */
const SHARE_BACKGROUNDS = 0.5;

export interface Answer {
  /** An index of `CAMERA_CLASSES`, or `CLUTTER`. */
  readonly classIndex: number;
  /** Full-size pixels to a patch pixel. */
  readonly scale: number;
  /** In patch pixels from the patch's centre. */
  readonly box?: Box;
}

export interface Clutter {
  readonly moment: Moment;
  readonly spot: Spot;
}

/** Footage, and for each recording that has some, the places that an earlier network took for targets. */
export interface Material {
  readonly footage: readonly Footage[];
  readonly mistakes: readonly (readonly Clutter[])[];
}

interface Showing {
  readonly footage: Footage;
  readonly moment: Moment;
  readonly label: Label;
}

/** An object and the view of it, which two examples share if their appearance vectors are to match. */
export interface Subject {
  /** The object's showings in time order, and the one to draw near. */
  readonly showings: readonly Showing[];
  readonly index: number;
  readonly zoom: number;
  readonly radians: number;
  readonly mirror: 1 | -1;
}

export class ExampleMaker {
  /** For each class, the showings of each recording that has it. */
  private readonly showings: Showing[][][];
  /** The labelled material, then any backgrounds, each cut down to the moments that have clutter. */
  private readonly cluttered: readonly Material[];
  private readonly easel: Easel;

  constructor(
    readonly sensor: CameraSensor,
    labelled: Material,
    backgrounds: Material,
  ) {
    const { footage } = labelled;
    this.showings = CAMERA_CLASSES.map((name) =>
      footage
        .map((one) =>
          one.moments.flatMap((moment) =>
            moment.labels.filter((label) => label.class === name).map((label) => ({ footage: one, moment, label })),
          ),
        )
        .filter((found) => found.length > 0),
    );
    if (this.showings.every((recordings) => recordings.length === 0))
      throw new InputError('the training recordings have no labelled target');
    this.cluttered = [labelled, backgrounds]
      .map((material) => ({
        ...material,
        footage: material.footage
          .map((one) => ({ ...one, moments: one.moments.filter(({ clutter }) => clutter.length > 0) }))
          .filter(({ moments }) => moments.length > 0),
      }))
      .filter((material) => material.footage.length > 0);
    this.easel = new Easel(sensor, [...footage, ...backgrounds.footage]);
  }

  subject(random: Random, recordings = random.pick(this.showings.filter(({ length }) => length > 0))): Subject {
    const showings = random.pick(recordings);
    const index = random.integer(showings.length);
    const mirror = random.pick([1, -1] as const);
    // Interpolation blurs, and the detector reads whole pixels, so many examples do too.
    if (random.chance(0.35)) return { showings, index, zoom: 1, radians: 0, mirror };
    const canShrink = showings[index]!.label.box.width > PROFILES[this.sensor].shrinkablePixels && random.chance(0.4);
    const zoom = canShrink
      ? random.logUniform(0.4, 0.8)
      : random.chance(SHARE_ENLARGED)
        ? random.logUniform(ENLARGED_ZOOM, 2.3)
        : random.logUniform(0.75, 1.3);
    if (this.isOverhead(random, showings[index]!.label.class))
      return { showings, index, zoom, radians: random.uniform(0, 2 * Math.PI), mirror };
    // Drones and birds bank more steeply than larger aircraft do.
    const banks = isSmall(showings[index]!.label.class) && random.chance(0.3);
    return { showings, index, zoom, radians: random.normal(0, banks ? 0.45 : 0.13), mirror };
  }

  /** A target of any class; one that the recordings lack is always simulated. */
  target(random: Random, patch: Patch): Answer {
    const name = random.pick([...CAMERA_CLASSES, ...CAMERA_CLASSES, 'drone'] as const);
    const recordings = this.showings[CAMERA_CLASSES.indexOf(name)]!;
    // Drones, and airplanes by daylight, differ more from the few in any dataset than the other classes do.
    const isVaried = name === 'drone' || (name === 'airplane' && this.sensor === 'visible');
    if (recordings.length === 0 || random.chance(isVaried ? 2 * SHARE_SIMULATED : SHARE_SIMULATED))
      return this.simulated(random, name, recordings.length > 0, patch);
    return this.real(random, this.subject(random, recordings), patch);
  }

  real(random: Random, { showings, index, zoom, radians, mirror }: Subject, patch: Patch): Answer {
    const { footage, moment, label } = showings[index + random.integer(2)] ?? showings[index]!;
    const { easel, sensor } = this;
    const profile = PROFILES[sensor];
    const zoomed = (size: number): number => {
      // A nearer target keeps its slack; in an enlarged picture the slack grows with the blur,
      // which shows only at the finest level.
      const slack =
        sensor === 'thermal' &&
        zoom >= ENLARGED_ZOOM &&
        levelForBox({ width: label.box.width * zoom, height: 0 }, sensor) === 0
          ? 0
          : Math.min(BOX_SLACK_PIXELS[sensor], size * profile.mostSlackShare);
      return (size - slack) * zoom + slack;
    };
    const [width, height] = [zoomed(label.box.width), zoomed(label.box.height)];
    const size =
      Math.abs(Math.tan(radians)) > 1 && label.class === 'airplane'
        ? { width: height, height: width }
        : { width, height };
    const { seesSurroundings } = SENSOR_TRAITS[sensor];
    const misjudged = random.chance(profile.shareMisjudged)
      ? random.logUniform(...profile.misjudged)
      : random.logUniform(0.85, 1.15);
    const scale = 2 ** levelForBox({ width: size.width * misjudged, height: size.height * misjudged }, sensor);
    const step = scale / zoom;
    // The surroundings show the whole of a target when the patch has only a part of it.
    const overflows = seesSurroundings && (size.width - BOX_SLACK_PIXELS[sensor]) / scale > 1.1 * PATCH_SIDE;
    const miss =
      step * (overflows ? size.width / scale / 9 : random.chance(0.2) ? clamp(size.width / scale / 6, 2.5, 4) : 1);
    const centre = centreOf(label.box);
    const aim = easel.snap(moment, { x: random.normal(centre.x, miss), y: random.normal(centre.y, miss * 0.8) }, step);
    const lens = new Lens(aim, step, radians, mirror);
    const box = boxAround(lens.toPatch(centre), size.width / scale, size.height / scale);

    const reference = easel.read(random, footage.polarity, moment, lens);
    if (random.chance(SHARE_PASTED) && !overflows) {
      const inPatch = (from: Lens, at: Box): Box =>
        boxAround(from.toPatch(centreOf(at)), at.width / step, at.height / step);
      const earlier = reference?.labels.toSorted(
        (a, b) => distanceBetween(a.box, label.box) - distanceBetween(b.box, label.box),
      )[0];
      easel.transplant(
        random,
        inPatch(lens, label.box),
        earlier && inPatch(lens.following(moment, reference!), earlier.box),
        scale,
      );
    }
    if (random.chance(SHARE_MOTIONLESS / 2)) easel.layers.freeze();
    easel.finish(random, reference !== undefined, patch);
    return { classIndex: CAMERA_CLASSES.indexOf(label.class), scale, box };
  }

  clutter(random: Random, patch: Patch): Answer {
    const { easel } = this;
    const { shareFixtures, shareTraffic } = PROFILES[this.sensor];
    let hasReference = true;
    let scale = random.pick([1, 1, 1, 2, 4]);
    const kind = random.uniform();
    if (this.cluttered.length === 0 || kind < shareFixtures) {
      easel.sprite.clear();
      easel.paint(drawFixture(random, nearCentre(random)));
      easel.sprite.now.blur(random.uniform(0, 0.25));
      easel.sprite.freeze();
      easel.paste(random, 1, 'fixture');
    } else if (kind < shareFixtures + 0.05) {
      easel.background(random);
    } else if (kind < shareFixtures + 0.05 + shareTraffic) {
      const { now, before } = drawTraffic(random, nearCentre(random));
      easel.sprite.clear();
      easel.paint(now);
      for (const stroke of before) easel.sprite.before.paint(stroke);
      for (const canvas of easel.sprite.both) canvas.blur(0.2 / scale);
      easel.paste(random, 1, 'traffic', scale);
    } else {
      const { footage, mistakes } =
        this.cluttered[Number(this.cluttered.length > 1 && random.chance(SHARE_BACKGROUNDS))]!;
      const isHard = mistakes.length > 0 && random.chance(SHARE_MISTAKES);
      const { moment, spot } = isHard ? random.pick(random.pick(mistakes)) : this.anyClutter(random, footage);
      scale = 2 ** spot.level;
      const aim = {
        x: Math.round(random.normal(spot.x, scale)),
        y: Math.round(random.normal(spot.y, scale)),
      };
      const plain = random.chance(0.4);
      const radians = plain ? 0 : random.chance(0.5) ? random.normal(0, 0.2) : random.uniform(0, 2 * Math.PI);
      const lens = new Lens(
        aim,
        plain ? scale : scale * random.logUniform(0.5, 1.4),
        radians,
        random.pick([1, -1] as const),
      );
      hasReference = easel.read(random, spot.polarity, moment, lens, true) !== undefined;
    }
    easel.finish(random, hasReference, patch);
    return { classIndex: CLUTTER, scale };
  }

  private isOverhead(random: Random, name: CameraClass): boolean {
    const { shareOverhead } = PROFILES[this.sensor];
    return name === 'airplane' && shareOverhead > 0 && random.chance(shareOverhead);
  }

  private anyClutter(random: Random, footage: readonly Footage[]): Clutter {
    const moment = random.pick(random.pick(footage).moments);
    const candidate = moment.clutter[Math.floor(moment.clutter.length * random.uniform() ** 1.5)]!;
    return { moment, spot: { ...candidate, level: levelForCandidate(candidate, this.sensor) } };
  }

  private simulated(random: Random, name: CameraClass, hasFootage: boolean, patch: Patch): Answer {
    const { easel } = this;
    const flyer = drawFlyer(random, name, this.sensor);
    // Smaller than this, every class is a dot, and real footage says which dots are which.
    // A class with no footage gets simulated dots, or every dot would be learnt as a class that has some.
    const isTooNear = random.chance(SHARE_TOO_NEAR);
    const spanPixels = isTooNear
      ? random.logUniform(24, 80)
      : random.logUniform(name === 'drone' ? 6 : hasFootage ? 8 : 2.5, 26);
    const aim = nearCentre(random);
    const pose = {
      centre: isTooNear ? { x: random.normal(aim.x, spanPixels / 6), y: aim.y } : aim,
      spanPixels,
      headingRadians: random.uniform(0, 2 * Math.PI),
      elevationRadians: this.isOverhead(random, name) ? random.uniform(0.5, 1.5) : Math.abs(random.normal(0, 0.55)),
      tiltRadians: random.normal(0, 0.2),
    };
    const strokes = project(flyer(0), pose);
    const travel = spanPixels * random.logUniform(name === 'drone' || name === 'helicopter' ? 0.03 : 0.6, 5);
    const centre = { x: random.normal(pose.centre.x, travel), y: random.normal(pose.centre.y, travel / 2) };
    const earlier = project(flyer(-random.uniform(0.25, 0.5)), { ...pose, centre });
    const light = SENSOR_TRAITS[this.sensor].hasPolarity ? (hot: Stroke[]): Stroke[] => hot : daylight(random);
    easel.sprite.clear();
    easel.paint(light(strokes));
    for (const stroke of light(earlier)) easel.sprite.before.paint(stroke);
    const scale = spanPixels > 10 ? random.pick([1, 1, 2, 4, 8]) : 1;
    const passes =
      spanPixels > 10 && isSmall(name) && random.chance(SHARE_DEFOCUSED)
        ? 2 + random.integer(Math.min(6, spanPixels / 5))
        : 1;
    const blur = passes > 1 ? 0.25 : random.uniform(0.05, 0.3) / scale;
    for (let pass = 0; pass < passes; pass++) for (const canvas of easel.sprite.both) canvas.blur(blur);
    const { low, high } = rangeOf(easel.sprite.now);
    easel.paste(random, Math.max(high, -low), 'target', scale);
    easel.finish(random, true, patch);
    const box = labelBox(strokes, this.sensor, scale);
    return {
      classIndex: CAMERA_CLASSES.indexOf(name),
      scale,
      box: { ...box, x: box.x - HALF, y: box.y - HALF },
    };
  }
}

export function isSmall(name: CameraClass): boolean {
  return name === 'drone' || name === 'bird';
}

function nearCentre(random: Random): Point {
  return { x: random.normal(HALF, 1.3), y: random.normal(HALF, 1.1) };
}
