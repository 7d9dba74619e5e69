import { text } from 'node:stream/consumers';
import { Ffmpeg, fileArgument } from '../../../sources/ffmpeg.js';

export interface ClipFrames {
  readonly width: number;
  readonly height: number;
  /** Of each frame, from the first. */
  readonly timesSeconds: readonly number[];
}

/** From the packets, with no decoding. `undefined` for a clip that cannot be read. */
export async function framesOf(path: string): Promise<ClipFrames | undefined> {
  const ffmpeg = new Ffmpeg(['-i', fileArgument(path), '-map', '0:v:0', '-c', 'copy', '-f', 'framecrc', 'pipe:1']);
  const listing = await text(ffmpeg.child.stdout);
  const tick = /^#tb 0: (\d+)\/(\d+)/m.exec(listing);
  const size = /^#dimensions 0: (\d+)x(\d+)/m.exec(listing);
  // Stream, decoding time, showing time, duration, size, checksum, and flags, of which 4 means "do not show".
  const packets = [...listing.matchAll(/^0, +-?\d+, +(-?\d+), +\d+, +\d+, 0x\w+(?:, F=(0x\w+))?/gm)];
  const ticks = packets.flatMap(([, time, flags]) => (Number(flags) & 4 ? [] : Number(time))).sort((a, b) => a - b);
  if ((await ffmpeg.failure()) || !tick || !size || ticks.length === 0) return undefined;
  const timesSeconds = ticks.map((time) => ((time - ticks[0]!) * Number(tick[1])) / Number(tick[2]));
  return { width: Number(size[1]), height: Number(size[2]), timesSeconds };
}
