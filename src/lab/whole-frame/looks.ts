// Draws the close-look network's training examples: targets in their own place and in others, and what saliency
// proposes that is no target.
import { CandidateFinder } from '../../camera/candidates.js';
import { CLUTTER } from '../../camera/network-shapes.js';
import { RECIPES } from '../../camera/recipes.js';
import { Scene } from '../../camera/scene.js';
import { LOOK_SIDE, normaliseLook, regionFor } from '../../camera/whole-frame/close-look.js';
import { windowOn } from '../../camera/whole-frame/colour-picture.js';
import {
  areaOf,
  type Box,
  boxAround,
  centreOf,
  contains,
  distanceBetween,
  intersect,
  type Point,
} from '../../core/box.js';
import { CAMERA_CLASSES, type CameraClass } from '../../core/evidence.js';
import type { Random } from '../../core/random.js';
import { Mipmap } from '../../dsp/mipmap.js';
import { boxIn, drawPlace, type Framing, windowOf } from '../camera/framing.js';
import type { Label } from '../datasets/recording.js';
import type { Album, Shot } from './album.js';
import { Painting } from './painting.js';
import { paste, type Stickers } from './pasting.js';
import { pickKind } from './scenes.js';

const SHARE_PASTED = 0.5;
const SHARE_PHOTOS = 0.25;
const SHARE_THINGS = 0.15;
const SHARE_NEAR_MISSES = 0.22;
const BACKDROP_SHARES = { photos: 0.15, videos: 0.5, backgrounds: 0.35 } as const;
const CLUTTER_SHARES = { photos: 0.2, videos: 0.3, backgrounds: 0.5 } as const;
const CANDIDATES_PER_MEGAPIXEL = 100;
/** The box that the tracker gives a dot. */
const DOT_PIXELS = 24;
const PASTING_TRIES = 8;

export interface LookExample {
  /** An index of `CAMERA_CLASSES`, or `CLUTTER`. */
  readonly classIndex: number;
  /** In shares of the look's side. */
  readonly box?: Box;
}

interface Clutter {
  readonly shot: Shot;
  readonly box: Box;
}

type Showing = { readonly shot: Shot; readonly label: Label };

export class LookMaker {
  /** For each class, for videos and then photos, the showings of each recording. */
  private readonly showings = new Map<CameraClass, Showing[][][]>();
  private readonly candidates = new Map<Shot, Box[]>();

  constructor(
    private readonly album: Album,
    private readonly stickers: Stickers,
  ) {
    for (const name of stickers.classes) {
      const of = (shots: readonly Shot[]): Showing[] =>
        shots.flatMap((shot) => shot.labels.filter((label) => label.class === name).map((label) => ({ shot, label })));
      const kinds = [album.videos, album.photos].map((recordings) =>
        recordings.map(of).filter(({ length }) => length > 0),
      );
      this.showings.set(
        name,
        kinds.filter(({ length }) => length > 0),
      );
    }
  }

  target(random: Random, out: Float32Array): LookExample {
    const name = random.pick(this.stickers.classes);
    const classIndex = CAMERA_CLASSES.indexOf(name);
    const pasted = random.chance(SHARE_PASTED) ? this.pasted(random, name, out) : undefined;
    if (pasted) return { classIndex, box: pasted };
    const kinds = this.showings.get(name)!;
    const { shot, label } = random.pick(random.pick(random.chance(SHARE_PHOTOS) ? kinds.at(-1)! : kinds[0]!));
    const { painting, framing } = crop(random, shot, label.box);
    return { classIndex, box: finish(random, painting, out, boxIn(label.box, framing, painting)) };
  }

  clutter(random: Random, out: Float32Array): LookExample {
    const isPasted = this.stickers.hasThings && random.chance(SHARE_THINGS) && this.pasted(random, undefined, out);
    if (!isPasted) {
      const { shot, box } = (random.chance(SHARE_NEAR_MISSES) && this.nearMiss(random)) || this.anyClutter(random);
      finish(random, crop(random, shot, box).painting, out, box);
    }
    return { classIndex: CLUTTER };
  }

  private anyClutter(random: Random): Clutter {
    const shots = random.pick(this.album[pickKind(random, this.album, CLUTTER_SHARES)]);
    // Clutter changes little within a recording, and each frame that is searched takes time.
    const shot = shots[random.integer(shots.length) & ~3]!;
    const candidates = this.candidatesOf(shot).filter((box) => isEmpty(shot, box));
    if (candidates.length > 0 && random.chance(0.85))
      return { shot, box: candidates[Math.floor(candidates.length * random.uniform() ** 1.5)]! };
    return (
      this.emptyPlace(random, shot, random.logUniform(DOT_PIXELS, 0.7 * shot.picture.height)) ?? {
        shot,
        box: BEYOND_THE_CORNER,
      }
    );
  }

  /** Beside a target, or on its vapour trail, where a second track would otherwise live on. */
  private nearMiss(random: Random): Clutter | undefined {
    const shots = this.album.videos.length > 0 ? random.pick(this.album.videos) : [];
    const shot = shots[random.integer(shots.length) & ~3];
    if (!shot || shot.labels.length === 0) return undefined;
    const { box: target } = random.pick(shot.labels);
    const [centre, length] = [centreOf(target), Math.max(target.width, target.height)];
    const isOffTarget = (point: Point): boolean =>
      shot.labels.every(({ box }) => !contains(boxAround(centreOf(box), 1.2 * box.width, 1.2 * box.height), point));
    const [radians, distance] = [random.uniform(0, 2 * Math.PI), length * random.uniform(0.6, 1.3)];
    const beside = { x: centre.x + distance * Math.cos(radians), y: centre.y + distance * Math.sin(radians) };
    const peaks = this.candidatesOf(shot)
      .map(centreOf)
      .filter((peak) => distanceBetween(peak, centre) < 4 * length);
    const places = [beside, ...peaks].filter(isOffTarget);
    const side = length * random.logUniform(0.7, 1.6);
    return places.length > 0 ? { shot, box: boxAround(random.pick(places), side, side) } : undefined;
  }

  private candidatesOf(shot: Shot): Box[] {
    if (!this.candidates.has(shot)) this.candidates.set(shot, candidatesIn(shot));
    return this.candidates.get(shot)!;
  }

  private emptyPlace(random: Random, shot: Shot, side: number): Clutter | undefined {
    const box = boxAround(drawPlace(random, shot.picture), side, side);
    return isEmpty(shot, box) ? { shot, box } : undefined;
  }

  private pasted(random: Random, name: CameraClass | undefined, out: Float32Array): Box | undefined {
    const sticker = this.stickers.choose(random, name, 120);
    for (let tries = 0; tries < PASTING_TRIES; tries++) {
      const shot = random.pick(random.pick(this.album[pickKind(random, this.album, BACKDROP_SHARES)]));
      const place = this.emptyPlace(random, shot, Math.max(sticker.size.width, sticker.size.height));
      if (!place) continue;
      const { painting, framing } = crop(random, shot, place.box);
      const box = paste(random, sticker, painting, centreOf(boxIn(place.box, framing, painting)), 1 / framing.step.x);
      if (box) return finish(random, painting, out, box);
    }
    return undefined;
  }
}

/** All one colour, for when a picture has no room without a target. */
const BEYOND_THE_CORNER = boxAround({ x: -100, y: -100 }, DOT_PIXELS, DOT_PIXELS);

function isEmpty({ labels, ignored }: Shot, box: Box): boolean {
  return [...labels.map((label) => label.box), ...ignored].every((other) => areaOf(intersect(other, box)) === 0);
}

function candidatesIn({ frame }: Shot): Box[] {
  const scene = new Scene(false);
  const most = Math.max(24, Math.round((CANDIDATES_PER_MEGAPIXEL * frame.width * frame.height) / 1e6));
  const candidates = new CandidateFinder(RECIPES.default.saliency).find(scene.advance(frame), most);
  scene.close();
  return candidates.map((candidate) => {
    const side = DOT_PIXELS + 5 * (2 ** candidate.level - 1);
    return boxAround(candidate, side, side);
  });
}

/** As a camera would have it about a box that the tracker has only roughly, before it is magnified. */
function crop(random: Random, { picture }: Shot, box: Box): { painting: Painting; framing: Framing } {
  const region = regionFor(box);
  const pixels = region.width * (random.chance(0.2) ? random.logUniform(0.6, 2) : random.logUniform(0.85, 1.25));
  // A near target also stands in for the same one further off.
  const side = Math.round(
    pixels <= LOOK_SIDE ? pixels : random.chance(0.35) ? random.uniform(LOOK_SIDE / 2, LOOK_SIDE) : LOOK_SIDE,
  );
  // Interpolation blurs, and a dot is magnified only once at inference, so many examples keep their whole pixels.
  const isExact = pixels <= LOOK_SIDE && random.chance(0.6);
  const aim = (axis: keyof Point): number => {
    const wanted = random.normal(centreOf(box)[axis], pixels / 22);
    return isExact ? Math.round(wanted) + (side % 2) / 2 : wanted;
  };
  const step = isExact ? 1 : pixels / side;
  const framing: Framing = {
    centre: { x: aim('x'), y: aim('y') },
    step: { x: step, y: step },
    radians: isExact ? 0 : random.normal(0, 0.2),
    mirror: random.pick([1, -1] as const),
  };
  return {
    painting: new Painting(side, side, picture.read(windowOf(framing, { width: side, height: side }))),
    framing,
  };
}

/** Magnifies the painting into `out`, and gives the box in shares of its side. */
function finish(random: Random, painting: Painting, out: Float32Array, box: Box): Box {
  painting.rephotograph(random);
  const { width: side, values } = painting;
  const window = windowOn({ x: 0, y: 0, width: side, height: side }, { width: LOOK_SIDE, height: LOOK_SIDE });
  const levels = new Uint8ClampedArray(values.length);
  for (let at = 0; at < values.length; at++) levels[at] = 255 * values[at]!;
  for (let colour = 0; colour < 3; colour++)
    new Mipmap(levels.subarray(colour * side * side), side, side).read(window, out.subarray(colour * LOOK_SIDE ** 2));
  for (let at = 0; at < out.length; at++) out[at]! /= 255;
  normaliseLook(out);
  return { x: box.x / side, y: box.y / side, width: box.width / side, height: box.height / side };
}
