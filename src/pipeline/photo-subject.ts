// Settles the sensor of a lone still that has too little colour, or too garish a colour, to tell by.
import { ColourPicture } from '../camera/whole-frame/colour-picture.js';
import { bestScore } from '../camera/whole-frame/finder.js';
import { openVideo, type Video } from '../sources/video.js';
import type { Models } from './models.js';

const SURE_SCORE = 0.5;
/** Of the picture's longer side. A thermal camera's targets are specks. */
const CLOSE_UP_SHARE = 0.25;
/** Most thermal cameras store pictures of these shapes, up to this width. */
const THERMAL_ASPECTS = [5 / 4, 4 / 3];
const WIDEST_THERMAL_PIXELS = 640;

/** Gives `guessed` back, unless it is a still taken for thermal that shows a close-up such as colour cameras take. */
export async function reconsiderPhoto(
  path: string,
  guessed: Video,
  models: Models,
  signal?: AbortSignal,
): Promise<Video> {
  const { sensor, kind, frameCount, width, height } = guessed;
  const hasThermalShape = width <= WIDEST_THERMAL_PIXELS && THERMAL_ASPECTS.includes(width / height);
  if (sensor !== 'thermal' || kind !== 'stills' || frameCount !== 1 || hasThermalShape) return guessed;
  const { colour } = await models.camera('visible');
  if (!colour) return guessed;
  for await (const frame of await openVideo(path, { sensor: 'visible', signal })) {
    const finds = await colour.finder.glance(new ColourPicture(frame));
    const isCloseUp = finds.some(
      (find) =>
        bestScore(find) >= SURE_SCORE &&
        Math.max(find.box.width, find.box.height) >= CLOSE_UP_SHARE * Math.max(width, height),
    );
    if (!isCloseUp) return guessed;
  }
  await guessed.close();
  return Object.assign(await openVideo(path, { sensor: 'visible', signal }), {
    sensorReason: 'the picture shows a close-up',
  });
}
