// What a live camera shows people: a view while someone watches, and a snapshot when asked.
import { type Box, boxAround, centreOf } from '../../core/box.js';
import { FAINTEST_CUE } from '../../core/evidence.js';
import { copyOf, type Frame } from '../../core/frame.js';
import { DisplayRange, type Picture, robustRange } from '../../outputs/annotation/display-range.js';
import { imageOf } from '../../outputs/annotation/picture-image.js';
import { PALETTE } from '../../outputs/palette.js';
import type { SensorReport } from '../types.js';
import type { Connection } from './connection.js';
import type { Replies } from './messages.js';

const WIDEST_VIEW = 1024;
const VIEW_SECONDS = { small: 0.09, large: 0.16 };
/** Watching gives way to detecting. */
const BUSY = { lagSeconds: 0.2, viewSeconds: 1 };
/** How often the frame for a snapshot is renewed, by what it shows: nothing, cues or evidence. */
const KEEP_SECONDS = [1, 0.5, 0.25] as const;
const STALE_SECONDS = 10;
const SMALLEST_OUTLINE = 9;

export class Viewfinder {
  private readonly display = new DisplayRange();
  private kept: { frame: Frame; boxes: Box[]; interest: 0 | 1 | 2; unixSeconds: number } | undefined;
  private shownSeconds = -Infinity;
  private isEncoding = false;

  constructor(private readonly connection: Connection) {}

  /** The levels to show as black and white, if the camera gives 16 bits. */
  get range(): { low: number; high: number } | undefined {
    const pixels = this.kept?.frame.pixels;
    return pixels instanceof Uint16Array ? robustRange(pixels) : undefined;
  }

  take(frame: Frame, report: SensorReport | undefined): void {
    const { evidence = [], cues = [] } = report ?? {};
    const { kept, connection } = this;
    const interest = evidence.length > 0 ? 2 : cues.length > 0 ? 1 : 0;
    if (!kept || interest > kept.interest || frame.timeSeconds - kept.frame.timeSeconds >= KEEP_SECONDS[interest]) {
      const shown = interest === 2 ? evidence : cues.filter(({ scores }) => scores.drone >= FAINTEST_CUE);
      const boxes = shown.flatMap(({ box }) => box ?? []);
      this.kept = { frame: copyOf(frame), boxes, interest, unixSeconds: connection.unixOf(frame.timeSeconds) };
    }
    if (!connection.post.controls.isWatched || this.isEncoding) return;
    const usualSeconds = VIEW_SECONDS[frame.width > WIDEST_VIEW ? 'large' : 'small'];
    const isBusy = connection.pace.ageOf(frame.timeSeconds) > BUSY.lagSeconds;
    if (frame.timeSeconds - this.shownSeconds < (isBusy ? BUSY.viewSeconds : usualSeconds)) return;
    this.shownSeconds = frame.timeSeconds;
    this.isEncoding = true;
    const { width, height } = frame;
    const timeSeconds = connection.unixOf(frame.timeSeconds);
    const tracks = cues.map((cue) => ({ ...cue, isAlarming: evidence.some(({ track }) => track === cue.track) }));
    const picture = shrunk(this.display.apply(frame), Math.ceil(width / WIDEST_VIEW));
    void imageOf(picture)
      .jpeg({ quality: 80, optimiseCoding: false })
      .toBuffer()
      .then((jpeg) => connection.show({ kind: 'picture', timeSeconds, jpeg, width, height, tracks }))
      // A view that fails must not end the thread's detectors.
      .catch(() => {})
      .finally(() => (this.isEncoding = false));
  }

  async snapshot(): Promise<Replies['snapshot']> {
    if (!this.kept || Date.now() / 1000 - this.kept.unixSeconds > STALE_SECONDS) return undefined;
    const { frame, boxes, unixSeconds } = this.kept;
    const image = imageOf(new DisplayRange().apply(frame)).toColourspace('srgb');
    const outlined = image.composite([{ input: Buffer.from(outlines(frame, boxes)) }]);
    return {
      jpeg: await outlined.jpeg({ quality: 90, chromaSubsampling: '4:4:4' }).toBuffer(),
      startSeconds: unixSeconds,
    };
  }
}

/** In SVG. They stand clear of the target. */
function outlines({ width, height }: Frame, boxes: readonly Box[]): string {
  const line = Math.ceil(width / 640);
  const side = (pixels: number): number => Math.round(Math.max(pixels + 6 * line, SMALLEST_OUTLINE * line));
  const rectangles = boxes.map((box) => {
    const outline = boxAround(centreOf(box), side(box.width), side(box.height));
    const [x, y] = [Math.round(outline.x) + line / 2, Math.round(outline.y) + line / 2];
    return `<rect x="${x}" y="${y}" width="${outline.width}" height="${outline.height}"/>`;
  });
  const style = `fill="none" stroke="rgb(${PALETTE.drone})" stroke-width="${line}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ${style}>${rectangles.join('')}</svg>`;
}

/** A copy, smaller by a whole factor. Brightness is averaged, so that a target of one pixel still shows. */
function shrunk(picture: Picture, factor: number): Picture {
  if (factor === 1) return copyOf(picture) as Picture;
  const [width, height] = [2 * Math.floor(picture.width / factor / 2), 2 * Math.floor(picture.height / factor / 2)];
  const plane = (from: Uint8Array, fromWidth: number, toWidth: number, toHeight: number): Uint8Array => {
    const to = new Uint8Array(toWidth * toHeight);
    const sums = new Uint32Array(toWidth);
    for (let y = 0; y < toHeight; y++) {
      sums.fill(0);
      for (let part = 0; part < factor * factor; part++) {
        const start = (y * factor + Math.floor(part / factor)) * fromWidth + (part % factor);
        for (let x = 0; x < toWidth; x++) sums[x]! += from[start + x * factor]!;
      }
      for (let x = 0; x < toWidth; x++) to[y * toWidth + x] = sums[x]! / (factor * factor) + 0.5;
    }
    return to;
  };
  const half = (from: Uint8Array): Uint8Array => plane(from, Math.ceil(picture.width / 2), width / 2, height / 2);
  const chroma = picture.chroma && { blue: half(picture.chroma.blue), red: half(picture.chroma.red) };
  return { ...picture, width, height, pixels: plane(picture.pixels, picture.width, width, height), chroma };
}
