// The labelled pictures that the colour networks train on, held in memory up to a budget.
import { ColourPicture } from '../../camera/whole-frame/colour-picture.js';
import type { Box } from '../../core/box.js';
import { bytesOf, copyOf, type Frame } from '../../core/frame.js';
import { sum } from '../../core/numbers.js';
import type { Clip } from '../camera/labelled-frames.js';
import type { Label } from '../datasets/recording.js';

export interface Shot {
  readonly frame: Frame;
  readonly picture: ColourPicture;
  readonly labels: readonly Label[];
  readonly ignored: readonly Box[];
}

/** The shots of each recording, by what it is. Each kind gets its own share of the examples, however many it has. */
export interface Album {
  readonly photos: readonly (readonly Shot[])[];
  readonly videos: readonly (readonly Shot[])[];
  /** With no target in any frame. */
  readonly backgrounds: readonly (readonly Shot[])[];
}

const SPACING_SECONDS = 0.32;
const BUDGET_BYTES = 4 * 2 ** 30;

export async function loadAlbum(clips: readonly Clip[], onProgress: (done: number) => void): Promise<Album> {
  let kept: { readonly clip: Clip; readonly number: number; readonly shot: Shot }[] = [];
  let [count, keepEvery, bytes] = [0, 1, 0];
  const videos = new Set<Clip>();
  for (const [done, clip] of clips.entries()) {
    onProgress(done);
    let lastSeconds = -Infinity;
    for await (const { labels, ignored = [], ...shared } of clip.frames()) {
      if (shared.index > 0) videos.add(clip);
      if (!labels || shared.timeSeconds - lastSeconds < SPACING_SECONDS) continue;
      lastSeconds = shared.timeSeconds;
      if (count++ % keepEvery !== 0) continue;
      const frame = copyOf(shared);
      kept.push({ clip, number: count - 1, shot: { frame, picture: new ColourPicture(frame), labels, ignored } });
      bytes += bytesOf(frame);
      if (bytes > BUDGET_BYTES) {
        keepEvery *= 2;
        kept = kept.filter(({ number }) => number % keepEvery === 0);
        bytes = sum(kept.map(({ shot }) => bytesOf(shot.frame)));
      }
    }
  }
  const byClip = new Map<Clip, Shot[]>(kept.map(({ clip }) => [clip, []]));
  for (const { clip, shot } of kept) byClip.get(clip)!.push(shot);
  const album = { photos: [] as Shot[][], videos: [] as Shot[][], backgrounds: [] as Shot[][] };
  for (const [clip, shots] of byClip) {
    const hasTargets = shots.some(({ labels }) => labels.length > 0);
    album[!hasTargets ? 'backgrounds' : videos.has(clip) ? 'videos' : 'photos'].push(shots);
  }
  return album;
}
