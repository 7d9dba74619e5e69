import type { Sharp } from 'sharp';
import { centreOf } from '../../core/box.js';
import { clamp } from '../../core/numbers.js';
import type { Picture } from '../annotation/display-range.js';
import { imageOf } from '../annotation/picture-image.js';
import type { Sighting, TrackSummary } from './track-digest.js';

export interface Scene {
  readonly dataUrl: string;
  /** Of the recording, whose pixels the tracks are measured in. */
  readonly width: number;
  readonly height: number;
}

const THUMBNAILS_PER_TRACK = 4;
const THUMBNAIL_PIXELS = 96;
const MIN_CROP_PIXELS = 24;
const MAX_SCENE_PIXELS = 1280;

/** Picks the report's pictures out of a recording as it goes by. */
export class Snapshots {
  /** Taken halfway through the first track, or else from the first frame. */
  scene: Scene | undefined;
  private readonly sceneFrame: number | undefined;
  private readonly wanted = new Map<number, Sighting[]>();
  private readonly taken = new Map<Sighting, string>();

  constructor(tracks: readonly TrackSummary[]) {
    this.sceneFrame = tracks[0]?.path[tracks[0].path.length >> 1]?.frame;
    for (const sighting of tracks.flatMap(thumbnailSightings)) {
      this.wanted.set(sighting.frame, [...(this.wanted.get(sighting.frame) ?? []), sighting]);
    }
  }

  async take(picture: Picture): Promise<void> {
    const { width, height, index } = picture;
    if (!this.scene || index === this.sceneFrame) {
      const size = Math.min(MAX_SCENE_PIXELS, Math.max(width, height));
      this.scene = { dataUrl: await toDataUrl(imageOf(picture).resize(size, size, { fit: 'inside' })), width, height };
    }
    for (const sighting of this.wanted.get(index) ?? []) this.taken.set(sighting, await thumbnail(picture, sighting));
  }

  thumbnailsOf(track: TrackSummary): { timeSeconds: number; dataUrl: string }[] {
    return track.path.flatMap((sighting) => {
      const dataUrl = this.taken.get(sighting);
      return dataUrl ? [{ timeSeconds: sighting.timeSeconds, dataUrl }] : [];
    });
  }
}

/** From the middle of each equal part of the path: at its very ends a target is often half out of view. */
function thumbnailSightings({ path }: TrackSummary): Sighting[] {
  const count = Math.min(THUMBNAILS_PER_TRACK, path.length);
  return Array.from({ length: count }, (_, part) => path[Math.floor(((part + 0.5) * path.length) / count)]!);
}

function thumbnail(picture: Picture, { box }: Sighting): Promise<string> {
  const wantedSide = Math.max(MIN_CROP_PIXELS, Math.round(1.6 * Math.max(box.width, box.height)));
  const side = Math.min(wantedSide, picture.width, picture.height);
  const centre = centreOf(box);
  const left = clamp(Math.round(centre.x - side / 2), 0, picture.width - side);
  const top = clamp(Math.round(centre.y - side / 2), 0, picture.height - side);
  const crop = imageOf(picture, { x: left, y: top, width: side, height: side });
  return toDataUrl(crop.resize(THUMBNAIL_PIXELS, THUMBNAIL_PIXELS));
}

async function toDataUrl(image: Sharp): Promise<string> {
  const jpeg = await image.jpeg({ quality: 85 }).toBuffer();
  return `data:image/jpeg;base64,${jpeg.toString('base64')}`;
}
