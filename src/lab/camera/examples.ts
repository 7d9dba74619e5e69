// Draws the patch network's training examples. Backgrounds, tones, blur and noise vary alike for every class,
// because in real footage the place and the camera give the class away.

import { CLUTTER } from '../../camera/network-shapes.js';
import { levelForBox, levelForCandidate, normalisePatch, PATCH_SIDE, type Spot } from '../../camera/patch.js';
import { type Box, boxAround, centreOf, distanceBetween, type Point } from '../../core/box.js';
import { InputError } from '../../core/errors.js';
import { CAMERA_CLASSES, type CameraClass } from '../../core/evidence.js';
import { clamp } from '../../core/numbers.js';
import type { Random } from '../../core/random.js';
import { spreadOf } from '../../dsp/measures.js';
import { Plane } from '../../dsp/plane.js';
import { Workspace } from '../../dsp/workspace.js';
import type { Label } from '../datasets/recording.js';
import { drawFixture } from '../simulation/fixtures.js';
import { BOX_SLACK_PIXELS, FLYERS, labelBox, project } from '../simulation/flyers.js';
import { cutOut, Layers, Lens, rangeOf } from './layers.js';
import type { Footage, Moment } from './moments.js';

const HALF = PATCH_SIDE / 2;
const SHARE_PASTED = 0.5;
const SHARE_SIMULATED = 0.2;
/** A camera focused on the sky blurs what comes near, and only small things do. */
const SHARE_DEFOCUSED = 0.4;
/** Simulated targets that overflow the patch, from which the network learns to ask for a coarser level. */
const SHARE_TOO_NEAR = 0.25;
/** Targets that have not moved at all since the reference view, so that hovering is no reason to reject one. */
const SHARE_MOTIONLESS = 0.08;
/** Many cameras enlarge their sensor's picture before they encode it. */
const SHARE_ENLARGED = 0.12;
const ENLARGED_ZOOM = 1.6;
const SHARE_WITHOUT_REFERENCE = 0.08;
/** The share of clutter that is a simulated fixture on a real background. */
const SHARE_FIXTURES = 0.22;
const SHARE_MISTAKES = 0.5;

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
  private readonly cluttered: readonly Footage[];
  private readonly layers = new Layers();
  private readonly sprite = new Layers();
  private readonly planes: readonly [Plane, Plane];

  /** `mistakes` are, for each recording that has some, the places that an earlier network took for targets. */
  constructor(
    private readonly footage: readonly Footage[],
    private readonly mistakes: readonly (readonly Clutter[])[],
  ) {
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
    this.cluttered = footage
      .map((one) => ({ ...one, moments: one.moments.filter(({ clutter }) => clutter.length > 0) }))
      .filter(({ moments }) => moments.length > 0);
    const plane = new Plane(new Workspace(), PATCH_SIDE, PATCH_SIDE);
    this.planes = [plane, plane.twin()];
  }

  subject(random: Random, recordings = random.pick(this.showings.filter(({ length }) => length > 0))): Subject {
    const showings = random.pick(recordings);
    const index = random.integer(showings.length);
    const mirror = random.pick([1, -1] as const);
    // Interpolation blurs, and the detector reads whole pixels, so many examples do too.
    if (random.chance(0.35)) return { showings, index, zoom: 1, radians: 0, mirror };
    const canShrink = showings[index]!.label.box.width > 20 && random.chance(0.4);
    const zoom = canShrink
      ? random.logUniform(0.4, 0.8)
      : random.chance(SHARE_ENLARGED)
        ? random.logUniform(ENLARGED_ZOOM, 2.3)
        : random.logUniform(0.75, 1.3);
    // Drones and birds bank more steeply than larger aircraft do.
    const banks = isSmall(showings[index]!.label.class) && random.chance(0.3);
    return { showings, index, zoom, radians: random.normal(0, banks ? 0.45 : 0.13), mirror };
  }

  /** A target of any class; one that the recordings lack is always simulated. */
  target(random: Random, patch: Float32Array): Answer {
    const name = random.pick([...CAMERA_CLASSES, ...CAMERA_CLASSES, 'drone'] as const);
    const recordings = this.showings[CAMERA_CLASSES.indexOf(name)]!;
    // Drones differ more from the few in any dataset than the other classes do.
    if (recordings.length === 0 || random.chance(name === 'drone' ? 2 * SHARE_SIMULATED : SHARE_SIMULATED))
      return this.simulated(random, name, recordings.length > 0, patch);
    return this.real(random, this.subject(random, recordings), patch);
  }

  real(random: Random, { showings, index, zoom, radians, mirror }: Subject, patch: Float32Array): Answer {
    const { footage, moment, label } = showings[index + random.integer(2)] ?? showings[index]!;
    const zoomed = (size: number): number => {
      // A nearer target keeps its slack; in an enlarged picture the slack grows with the blur,
      // which shows only at the finest level.
      const slack =
        zoom >= ENLARGED_ZOOM && levelForBox({ width: label.box.width * zoom, height: 0 }) === 0
          ? 0
          : Math.min(BOX_SLACK_PIXELS, size / 2);
      return (size - slack) * zoom + slack;
    };
    const size = { width: zoomed(label.box.width), height: zoomed(label.box.height) };
    const misjudged = random.chance(0.15) ? random.logUniform(0.4, 2.6) : random.logUniform(0.85, 1.15);
    const scale = 2 ** levelForBox({ width: size.width * misjudged, height: size.height * misjudged });
    const step = scale / zoom;
    const miss = step * (random.chance(0.2) ? clamp(size.width / scale / 6, 2.5, 4) : 1);
    const centre = centreOf(label.box);
    const aim = { x: Math.round(random.normal(centre.x, miss)), y: Math.round(random.normal(centre.y, miss * 0.8)) };
    const lens = new Lens(aim, step, radians, mirror);
    const box = boxAround(lens.toPatch(centre), size.width / scale, size.height / scale);

    const reference = this.read(random, this.layers, footage.polarity, moment, lens);
    if (random.chance(SHARE_PASTED)) {
      const inPatch = (from: Lens, at: Box): Box =>
        boxAround(from.toPatch(centreOf(at)), at.width / step, at.height / step);
      this.sprite.clear().add(this.layers, 1);
      const { peak, roughness } = cutOut(this.sprite.now, inPatch(lens, label.box));
      const earlier = reference?.labels.toSorted(
        (a, b) => distanceBetween(a.box, label.box) - distanceBetween(b.box, label.box),
      )[0];
      if (earlier) cutOut(this.sprite.before, inPatch(lens.following(moment, reference!), earlier.box));
      else this.sprite.before.values.fill(0);
      if (peak > 10 * roughness + 8) this.paste(random, peak, true);
    }
    if (random.chance(SHARE_MOTIONLESS / 2)) this.layers.freeze();
    this.finish(random, reference !== undefined, patch);
    return { classIndex: CAMERA_CLASSES.indexOf(label.class), scale, box };
  }

  clutter(random: Random, patch: Float32Array): Answer {
    let hasReference = true;
    let scale = random.pick([1, 1, 1, 2, 4]);
    const kind = random.uniform();
    if (this.cluttered.length === 0 || kind < SHARE_FIXTURES) {
      this.sprite.clear();
      for (const stroke of drawFixture(random, nearCentre(random))) this.sprite.now.paint(stroke);
      this.sprite.now.blur(random.uniform(0, 0.25));
      this.sprite.freeze();
      this.paste(random, 1, false);
    } else if (kind < SHARE_FIXTURES + 0.05) {
      this.background(random);
    } else {
      const isHard = this.mistakes.length > 0 && random.chance(SHARE_MISTAKES);
      const { moment, spot } = isHard ? random.pick(random.pick(this.mistakes)) : this.anyClutter(random);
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
      hasReference = this.read(random, this.layers, spot.polarity, moment, lens) !== undefined;
    }
    this.finish(random, hasReference, patch);
    return { classIndex: CLUTTER, scale };
  }

  private anyClutter(random: Random): Clutter {
    const moment = random.pick(random.pick(this.cluttered).moments);
    const candidate = moment.clutter[Math.floor(moment.clutter.length * random.uniform() ** 1.5)]!;
    return { moment, spot: { ...candidate, level: levelForCandidate(candidate) } };
  }

  private simulated(random: Random, name: CameraClass, hasFootage: boolean, patch: Float32Array): Answer {
    const flyer = FLYERS[name](random);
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
      elevationRadians: Math.abs(random.normal(0, 0.55)),
      tiltRadians: random.normal(0, 0.2),
    };
    const strokes = project(flyer(0), pose);
    const travel = spanPixels * random.logUniform(name === 'drone' || name === 'helicopter' ? 0.03 : 0.6, 5);
    const centre = { x: random.normal(pose.centre.x, travel), y: random.normal(pose.centre.y, travel / 2) };
    this.sprite.clear();
    for (const stroke of strokes) this.sprite.now.paint(stroke);
    for (const stroke of project(flyer(-random.uniform(0.25, 0.5)), { ...pose, centre }))
      this.sprite.before.paint(stroke);
    const scale = spanPixels > 10 ? random.pick([1, 1, 2, 4, 8]) : 1;
    const passes =
      spanPixels > 10 && isSmall(name) && random.chance(SHARE_DEFOCUSED)
        ? 2 + random.integer(Math.min(6, spanPixels / 5))
        : 1;
    const blur = passes > 1 ? 0.25 : random.uniform(0.05, 0.3) / scale;
    for (let pass = 0; pass < passes; pass++) for (const canvas of this.sprite.both) canvas.blur(blur);
    this.paste(random, rangeOf(this.sprite.now).high, true, scale);
    this.finish(random, true, patch);
    const box = labelBox(strokes, scale);
    return {
      classIndex: CAMERA_CLASSES.indexOf(name),
      scale,
      box: { ...box, x: box.x - HALF, y: box.y - HALF },
    };
  }

  /** Returns the reference moment that it used, if the moment has one. */
  private read(random: Random, layers: Layers, polarity: 1 | -1, moment: Moment, lens: Lens): Moment | undefined {
    lens.read(moment, polarity, layers.now);
    const reference = moment.references.length > 0 ? random.pick(moment.references) : undefined;
    if (reference) lens.following(moment, reference).read(reference, polarity, layers.before);
    else layers.freeze();
    return reference;
  }

  /** Any place of any recording, in either polarity, away from its targets. */
  private background(random: Random, scale = 1): void {
    const moment = random.pick(random.pick(this.footage).moments);
    // The upper part of a picture is more often sky, which is where most targets are.
    const aim = { x: random.integer(moment.width), y: Math.floor(moment.height * random.uniform() ** 1.4) };
    const near = ({ box }: Label): boolean =>
      distanceBetween(centreOf(box), aim) < (scale === 1 ? HALF + Math.max(box.width, box.height) : 6 * scale);
    if (moment.labels.some(near)) this.layers.clear();
    else
      this.read(
        random,
        this.layers,
        random.chance(0.75) ? 1 : -1,
        moment,
        new Lens(aim, Math.min(3, scale), 0, random.pick([1, -1] as const)),
      );
  }

  /** Puts the sprite, whose brightest value is `peak`, on a background that it stands out from. */
  private paste(random: Random, peak: number, mayMove: boolean, scale = 1): void {
    if (mayMove && random.chance(SHARE_MOTIONLESS / 2)) this.sprite.freeze();
    this.background(random, scale);
    const { deviation } = spreadOf(this.planes[0].write(this.layers.now.values), { x: 6, y: 6, side: 20 });
    // A near target spans the horizon, and need not stand far out from it to be seen.
    const contrast = Math.max(
      random.logUniform(15, 220),
      deviation * (scale > 1 ? random.uniform(1.2, 5) : random.uniform(4, 9)),
    );
    this.layers.add(this.sprite, contrast / Math.max(peak, 1e-3));
  }

  private finish(random: Random, hasReference: boolean, patch: Float32Array): void {
    const { layers, planes } = this;
    if (random.chance(0.35)) {
      const blur = random.uniform(-0.15, 0.25);
      for (const canvas of layers.both) canvas.blur(blur);
    }
    if (random.chance(0.65)) {
      layers.retone(
        random.uniform(-0.7, 0.7),
        random.logUniform(0.5, 1.6),
        random.chance(0.2) ? random.uniform(0.55, 1) : Infinity,
      );
    }
    if (random.chance(0.45)) {
      const { low, high } = rangeOf(layers.now);
      layers.addNoise(random, Math.min(8, (high - low) * random.logUniform(0.005, 0.06)));
    }
    const now = { plane: planes[0].write(layers.now.values), x: HALF, y: HALF };
    const before =
      hasReference && !random.chance(SHARE_WITHOUT_REFERENCE)
        ? { ...now, plane: planes[1].write(layers.before.values) }
        : undefined;
    normalisePatch(now, before, 1, patch);
  }
}

function isSmall(name: CameraClass): boolean {
  return name === 'drone' || name === 'bird';
}

function nearCentre(random: Random): Point {
  return { x: random.normal(HALF, 1.3), y: random.normal(HALF, 1.1) };
}
