// What a camera saw: where its tracks went, and what each looked like.
import { centreOf } from '../../core/box.js';
import { clamp } from '../../core/numbers.js';
import { html, type Markup } from './markup.js';
import { section } from './page.js';
import type { Scene, Snapshots } from './snapshots.js';
import type { TrackSummary } from './track-digest.js';
import { clockSpan, clockTime, counted } from './wording.js';

export function sceneSection({ dataUrl, width, height }: Scene, tracks: readonly TrackSummary[]): Markup {
  // The most relevant track is drawn last, on top.
  const drawn = tracks.toReversed();
  const note =
    tracks.length > 0 ? 'Each path ends at its number. Paths follow the picture, not the sky.' : 'No tracks.';
  return section(
    'Scene',
    html`<figure class="scene" style="max-width: ${((80 * width) / height).toFixed(1)}vh">
<img src="${dataUrl}" alt="A frame of the recording">
<svg viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" aria-hidden="true">${drawn.map(pathLine)}</svg>
${drawn.map((track) => pathLabel(track, width, height))}</figure>
<p class="muted">${note}</p>`,
  );
}

export function tracksSection(tracks: readonly TrackSummary[], hasEveryTrack: boolean, snapshots: Snapshots): Markup {
  return section(
    'Tracks',
    html`<ul class="cards tracks">${tracks.map((track) => trackCard(track, snapshots))}</ul>
${!hasEveryTrack && html`<p class="muted">Only ${tracks.length} tracks are shown: drones first, then the longest. The MOTChallenge file has them all.</p>`}`,
  );
}

function pathLine(track: TrackSummary): Markup {
  const points = track.path.map(({ box }) => centreOf(box)).map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)} `);
  // The first point is given twice, so that a lone sighting is drawn as a dot.
  const line = [points[0]!, ...points];
  return html`<g class="${track.class}"><polyline class="outline" points="${line}"/><polyline points="${line}"/></g>\n`;
}

function pathLabel(track: TrackSummary, width: number, height: number): Markup {
  const { x, y } = centreOf(track.path.at(-1)!.box);
  // On the side that faces the middle of the picture, so that it stays inside.
  const place = (share: number, near: string, far: string): string => {
    const percent = (100 * clamp(Math.min(share, 1 - share), 0, 1)).toFixed(1);
    return `${share < 0.5 ? near : far}: calc(${percent}% + .3rem);`;
  };
  return html`<b class="${track.class}" style="${place(x / width, 'left', 'right')}${place(y / height, 'top', 'bottom')}">${track.id}</b>`;
}

function trackCard(track: TrackSummary, snapshots: Snapshots): Markup {
  const span = { startSeconds: track.path[0]!.timeSeconds, endSeconds: track.path.at(-1)!.timeSeconds };
  const thumbnails = snapshots.thumbnailsOf(track).map(({ dataUrl, timeSeconds }) => {
    const time = clockTime(timeSeconds);
    return html`<figure><img src="${dataUrl}" alt="Track ${track.id} at ${time}"><figcaption class="muted">${time}</figcaption></figure>`;
  });
  return html`<li class="card ${track.class}"><h3>Track ${track.id}: ${track.class}</h3>
<p class="muted">${clockSpan(span)} · ${counted(track.frameCount, 'frame')} · best score ${track.score.toFixed(2)}</p>
<div class="thumbnails">${thumbnails}</div></li>\n`;
}
