// Runs the drone / no-drone classifier on a picture of any size.
import type { Box } from '../../core/box.js';
import { sigmoid } from '../../core/numbers.js';
import type { Session } from '../../nn/model.js';
import { type ColourPicture, windowOn } from './colour-picture.js';
import { CLASSIFIER_SIDE } from './design.js';

/** A larger picture is also looked at in overlapping tiles, since shrinking it would wipe out a distant drone. */
const LARGEST_WHOLE_SIDE = 2 * CLASSIFIER_SIDE;
const TILES_ALONG = 3;
const TILE_SHARE = 0.4;

/** The probability that the picture holds a drone. */
export async function classifyPicture(session: Session<'logit'>, picture: ColourPicture): Promise<number> {
  const { width, height } = picture;
  const regions: Box[] = [{ x: 0, y: 0, width, height }];
  const tile = { width: TILE_SHARE * width, height: TILE_SHARE * height };
  for (let place = 0; Math.max(width, height) > LARGEST_WHOLE_SIDE && place < TILES_ALONG ** 2; place++) {
    const [column, row] = [place % TILES_ALONG, Math.floor(place / TILES_ALONG)];
    regions.push({
      ...tile,
      x: (column * (width - tile.width)) / (TILES_ALONG - 1),
      y: (row * (height - tile.height)) / (TILES_ALONG - 1),
    });
  }
  const size = { width: CLASSIFIER_SIDE, height: CLASSIFIER_SIDE };
  let best = -Infinity;
  for (const region of regions) {
    const { logit } = await session.run({ pictures: picture.read(windowOn(region, size)) }, size);
    best = Math.max(best, logit[0]!);
  }
  return sigmoid(best);
}
