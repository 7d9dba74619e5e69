// Puts one training patch together: a piece of scene, perhaps something pasted on it, and a camera's faults.
import type { Polarity } from '../../camera/candidates.js';
import { normalisePatch, PATCH_SIDE, type Patch, type Place } from '../../camera/patch.js';
import { SENSOR_TRAITS } from '../../camera/sensors.js';
import { type Box, boxAround, centreOf, distanceBetween, type Point } from '../../core/box.js';
import type { CameraSensor } from '../../core/evidence.js';
import { clamp } from '../../core/numbers.js';
import type { Random } from '../../core/random.js';
import { spreadOf } from '../../dsp/measures.js';
import { Plane } from '../../dsp/plane.js';
import { Workspace } from '../../dsp/workspace.js';
import type { Label } from '../datasets/recording.js';
import type { Canvas, Stroke } from '../simulation/canvas.js';
import { drawPlace } from './framing.js';
import { addNoise, cutOut, Layers, Lens, retone, WIDER } from './layers.js';
import type { Footage, Moment } from './moments.js';

const HALF = PATCH_SIDE / 2;
/** Targets that have not moved at all since the reference view, so that hovering is no reason to reject one. */
export const SHARE_MOTIONLESS = 0.08;
const SHARE_WITHOUT_REFERENCE = 0.08;
/** Daylight scenery that has moved since the reference view, as traffic, branches and a rolling camera make it. */
const SHARE_ADRIFT = 0.4;
/** A cut-out's box must leave a rim of sky inside the patch. */
const WIDEST_CUT_PIXELS = 29;

type Pasted = 'target' | 'fixture' | 'traffic';
/** Of a few places drawn at random, the plainest is mostly sky and the busiest mostly ground. */
type Setting = 'sky' | 'ground' | 'any';
const PLACES_DRAWN: Readonly<Record<Setting, number>> = { sky: 3, ground: 2, any: 1 };

export class Easel {
  readonly layers: Layers;
  /** What `paste` pastes, as departures from the sky. */
  readonly sprite: Layers;
  private readonly planes: readonly Plane[];
  private readonly isDaylight: boolean;

  constructor(
    sensor: CameraSensor,
    private readonly backdrops: readonly Footage[],
  ) {
    const { hasPolarity, seesSurroundings } = SENSOR_TRAITS[sensor];
    this.isDaylight = !hasPolarity;
    this.layers = new Layers(seesSurroundings);
    this.sprite = new Layers(seesSurroundings);
    const plane = new Plane(new Workspace(), PATCH_SIDE, PATCH_SIDE);
    this.planes = [plane, plane.twin(), plane.twin()];
  }

  /** The nearest pixel corner of the pyramid level that a lens of this step reads. */
  snap({ half }: Moment, { x, y }: Point, step: number): Point {
    const unit = half ? 2 ** Math.max(0, Math.round(Math.log2(step))) : 1;
    return { x: unit * Math.round(x / unit), y: unit * Math.round(y / unit) };
  }

  /** Returns the moment that it used as the reference, if any. Only scenery `mayDrift`. */
  read(random: Random, polarity: Polarity, moment: Moment, lens: Lens, mayDrift = false): Moment | undefined {
    const { layers } = this;
    const drifts = mayDrift && this.isDaylight;
    lens.read(moment, polarity, layers.now);
    if (layers.around) lens.widened().read(moment, polarity, layers.around);
    // A still stands in for its own past, or the lack of a reference would give scenery away.
    const reference = moment.references.length > 0 ? random.pick(moment.references) : drifts ? moment : undefined;
    if (!reference) {
      layers.freeze();
      return undefined;
    }
    let earlier = lens.following(moment, reference);
    if (drifts && random.chance(SHARE_ADRIFT)) {
      const pixels = lens.step * random.logUniform(0.5, 20);
      const centre = { x: random.normal(earlier.centre.x, pixels), y: random.normal(earlier.centre.y, pixels / 2) };
      earlier = new Lens(this.snap(moment, centre, lens.step), lens.step, lens.radians, lens.mirror);
    }
    earlier.read(reference, polarity, layers.before);
    return reference;
  }

  /** Onto the sprite as it is now, and its surroundings. */
  paint(strokes: readonly Stroke[]): void {
    const far = ([x, y]: Stroke['from']): [number, number] => [HALF + (x - HALF) / WIDER, HALF + (y - HALF) / WIDER];
    for (const stroke of strokes) {
      this.sprite.now.paint(stroke);
      this.sprite.around?.paint({
        ...stroke,
        from: far(stroke.from),
        to: far(stroke.to),
        radius: stroke.radius / WIDER,
      });
    }
  }

  /** Moves the target just read to another scene, if it stands clear of its own. Boxes are about the patch's centre. */
  transplant(random: Random, box: Box, earlierBox: Box | undefined, scale: number): void {
    const { sprite, isDaylight } = this;
    const widest = isDaylight ? WIDEST_CUT_PIXELS : Infinity;
    const cut = (canvas: Canvas, at: Box): ReturnType<typeof cutOut> =>
      cutOut(canvas, boxAround(centreOf(at), Math.min(widest, at.width), Math.min(widest, at.height)), !isDaylight);
    sprite.clear().add(this.layers, 1);
    const { peak, roughness } = cut(sprite.now, box);
    if (earlierBox) cut(sprite.before, earlierBox);
    else sprite.before.values.fill(0);
    if (peak <= 10 * roughness + 8) return;
    sprite.isolate();
    this.paste(random, peak, 'target', isDaylight ? scale : 1);
  }

  /** Any place of any recording, away from its targets. */
  background(random: Random, scale = 1, setting: Setting = 'any'): void {
    const places = Array.from({ length: PLACES_DRAWN[setting] }, () => {
      const moment = random.pick(random.pick(this.backdrops).moments);
      const { x, y } = drawPlace(random, moment);
      const aim = { x: Math.floor(x), y: Math.floor(y) };
      return { moment, aim, busyness: busynessAt(moment, aim, scale) };
    });
    const { moment, aim } = places.sort((a, b) => a.busyness - b.busyness).at(setting === 'sky' ? 0 : -1)!;
    const near = ({ box }: Label): boolean =>
      distanceBetween(centreOf(box), aim) < (scale === 1 ? HALF + Math.max(box.width, box.height) : 6 * scale);
    if (moment.labels.some(near)) {
      this.layers.clear();
      return;
    }
    const polarity = this.isDaylight || random.chance(0.75) ? 1 : -1;
    this.read(
      random,
      polarity,
      moment,
      new Lens(aim, Math.min(moment.half ? 4 : 3, scale), 0, random.pick([1, -1] as const)),
      true,
    );
  }

  /** Puts the sprite, whose largest value is `peak`, on a background that it stands out from. */
  paste(random: Random, peak: number, kind: Pasted, scale = 1): void {
    const isTarget = kind === 'target';
    const { layers, sprite } = this;
    if (isTarget && random.chance(SHARE_MOTIONLESS / 2)) sprite.freeze();
    this.background(random, scale, this.isDaylight ? this.settingFor(random, kind, peak) : 'any');
    const { mean, deviation } = spreadOf(this.planes[0]!.write(layers.now.values), { x: 6, y: 6, side: 20 });
    const height = Math.max(peak, 1e-3);
    if (this.isDaylight) {
      const contrast = Math.max(random.logUniform(12, 160), deviation * random.uniform(3, 7));
      layers.cover(
        sprite,
        ((random.chance(kind === 'fixture' ? 0.6 : 0.2) ? -1 : 1) * contrast) / height,
        0.6 * height,
        mean,
      );
      return;
    }
    // A near target spans the horizon, and need not stand far out from it to be seen.
    const contrast = Math.max(
      random.logUniform(15, 220),
      deviation * (scale > 1 ? random.uniform(1.2, 5) : random.uniform(4, 9)),
    );
    layers.add(sprite, contrast / height);
  }

  /** A street is full of specks, so only a target that shows its shape goes on a busy background. */
  private settingFor(random: Random, kind: Pasted, peak: number): Setting {
    if (kind === 'traffic') return 'ground';
    let area = 0;
    for (const value of this.sprite.now.values) if (Math.abs(value) > peak / 4) area++;
    return area > 30 && random.chance(0.6) ? 'any' : 'sky';
  }

  finish(random: Random, hasReference: boolean, patch: Patch): void {
    const { layers, planes } = this;
    if (random.chance(0.35)) {
      const blur = random.uniform(-0.15, 0.25);
      for (const canvas of layers.both) canvas.blur(blur);
    }
    if (random.chance(0.65)) {
      retone(
        layers.all,
        random.uniform(-0.7, 0.7),
        random.logUniform(0.5, 1.6),
        !this.isDaylight && random.chance(0.2) ? random.uniform(0.55, 1) : Infinity,
      );
    }
    if (random.chance(0.45)) addNoise(random, layers.both);
    const place = ({ values }: Canvas, index: number): Place => ({
      plane: planes[index]!.write(values),
      x: HALF,
      y: HALF,
    });
    const before = hasReference && !random.chance(SHARE_WITHOUT_REFERENCE) ? place(layers.before, 1) : undefined;
    normalisePatch({ now: place(layers.now, 0), before, around: layers.around && place(layers.around, 2) }, 1, patch);
  }
}

/** How much the grey level varies from place to place within the surroundings of a point. */
function busynessAt({ width, height, pixels }: Moment, { x, y }: Point, scale: number): number {
  const at = (across: number, down: number): number =>
    pixels[clamp(y + down * scale, 0, height - 1) * width + clamp(x + across * scale, 0, width - 1)]!;
  let total = 0;
  for (const reach of [-40, -8, 8, 40]) total += Math.abs(at(reach, 0) - at(0, 0)) + Math.abs(at(0, reach) - at(0, 0));
  return total;
}
