// Draws the whole-frame networks' training pictures: crops and mosaics of the album, with cut-outs pasted in.
import type { Size } from '../../camera/whole-frame/colour-picture.js';
import { areaOf, type Box, centreOf, intersect } from '../../core/box.js';
import { clamp } from '../../core/numbers.js';
import type { Random } from '../../core/random.js';
import { boxIn, type Framing, windowOf } from '../camera/framing.js';
import type { Label } from '../datasets/recording.js';
import type { Album, Shot } from './album.js';
import type { Painting } from './painting.js';
import { paste, type Stickers } from './pasting.js';

const SHARES = { photos: 0.5, videos: 0.25, backgrounds: 0.25 } as const;
/** A target with less of its box in view, or shrunk under this size, is neither a target nor background. */
const LEAST_IN_VIEW = 0.45;
const LEAST_PIXELS = 10;
/** A video's boxes are loose: one under this size may hold a dot, which shrinking wipes out. */
const LOOSE_PIXELS = 48;

export interface Example {
  readonly labels: Label[];
  readonly ignored: Box[];
}

export function pickKind(random: Random, album: Album, shares: Readonly<Record<keyof Album, number>>): keyof Album {
  for (;;) {
    const kind = random.pick(['photos', 'videos', 'backgrounds'] as const);
    if (album[kind].length > 0 && random.chance(shares[kind])) return kind;
  }
}

export function drawScene(
  random: Random,
  album: Album,
  stickers: Stickers,
  painting: Painting,
  mosaicShare: number,
): Example {
  const example: Example = { labels: [], ignored: [] };
  const { width, height } = painting;
  const cuts = (length: number): number[] => [0, Math.round(length * random.uniform(0.3, 0.7)), length];
  const [columns, rows] = random.chance(mosaicShare)
    ? [cuts(width), cuts(height)]
    : [
        [0, width],
        [0, height],
      ];
  for (const [row, y] of rows.slice(0, -1).entries()) {
    for (const [column, x] of columns.slice(0, -1).entries()) {
      const cell = { x, y, width: columns[column + 1]! - x, height: rows[row + 1]! - y };
      const kind = pickKind(random, album, SHARES);
      fillCell(random, random.pick(random.pick(album[kind])), kind, painting, cell, example);
      if (random.chance(kind === 'photos' ? 0.1 : 0.5))
        for (let count = 1 + random.integer(3); count > 0; count--)
          pasteInto(random, stickers, painting, cell, example);
    }
  }
  painting.rephotograph(random);
  return example;
}

function fillCell(
  random: Random,
  shot: Shot,
  kind: keyof Album,
  painting: Painting,
  cell: Box,
  example: Example,
): void {
  const framing = frame(random, shot, kind, cell);
  painting.lay(shot.picture.read(windowOf(framing, cell)), cell, cell);
  const place = (box: Box): Box => {
    const inCell = boxIn(box, framing, cell);
    return { ...inCell, x: inCell.x + cell.x, y: inCell.y + cell.y };
  };
  example.ignored.push(...shot.ignored.map((box) => intersect(place(box), cell)));
  for (const label of shot.labels) {
    const whole = place(label.box);
    const box = intersect(whole, cell);
    const isWipedOut =
      kind === 'videos' && framing.step.x > 1.4 && Math.max(label.box.width, label.box.height) < LOOSE_PIXELS;
    const leastInView = kind === 'videos' ? 0.6 : LEAST_IN_VIEW;
    const isClear = areaOf(box) > leastInView * areaOf(whole) && Math.max(box.width, box.height) >= LEAST_PIXELS;
    if (isClear && !isWipedOut) example.labels.push({ class: label.class, box });
    else if (areaOf(box) > 0) example.ignored.push(box);
  }
}

function frame(random: Random, { picture, labels }: Shot, kind: keyof Album, cell: Size): Framing {
  const fitting = Math.min(picture.width / cell.width, picture.height / cell.height);
  const label = labels.length > 0 && random.chance(0.85) ? random.pick(labels) : undefined;
  const isLoose = label && Math.max(label.box.width, label.box.height) < LOOSE_PIXELS;
  const [least, most] =
    kind === 'photos'
      ? [fitting * (random.chance(0.25) ? 0.5 : 0.85), fitting * (random.chance(0.25) ? 1.8 : 1.1)]
      : kind === 'videos'
        ? [0.6, Math.min(fitting, isLoose ? 1.4 : 3)]
        : [Math.min(0.8, fitting), 1.2 * fitting];
  const [scale, stretch] = [random.logUniform(least, most), random.logUniform(0.88, 1.14)];
  const step = { x: scale * stretch, y: scale / stretch };
  const along = (axis: 'x' | 'y', length: 'width' | 'height'): number => {
    const half = (cell[length] * step[axis]) / 2;
    const play = label && Math.max(0.2 * half, half - label.box[length] / 2);
    const wanted = label
      ? centreOf(label.box)[axis] + random.uniform(-play!, play!)
      : random.uniform(0, picture[length]);
    return clamp(wanted, Math.min(half, picture[length] - half), Math.max(half, picture[length] - half));
  };
  return {
    centre: { x: along('x', 'width'), y: along('y', 'height') },
    step,
    radians: 0,
    mirror: random.pick([1, -1] as const),
  };
}

function pasteInto(random: Random, stickers: Stickers, painting: Painting, cell: Box, example: Example): void {
  const name =
    stickers.hasThings && random.chance(0.3) ? undefined : random.pick([...stickers.classes, stickers.classes[0]!]);
  const sticker = stickers.choose(random, name, 0.7 * Math.min(cell.width, cell.height));
  const { width, height } = sticker.size;
  const room = {
    x: cell.x + random.uniform(0, cell.width - width),
    y: cell.y + random.uniform(0, cell.height - height),
    width,
    height,
  };
  const taken = [...example.labels.map(({ box }) => box), ...example.ignored];
  if (width > cell.width || height > cell.height || taken.some((box) => areaOf(intersect(box, room)) > 0)) return;
  const box = paste(random, sticker, painting, centreOf(room));
  if (box && name) example.labels.push({ class: name, box });
}
