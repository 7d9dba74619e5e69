import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { CAMERA_CLASSES } from '../../src/core/evidence.js';
import type { LiveHeader } from '../../src/station/http/wire.js';
import { Picture } from '../parts/picture.js';
import { TrackBoxes, type TrackMark } from '../parts/track-boxes.js';
import type { Source } from '../station/sources.js';
import { useViews } from './use-views.js';
import { Veil } from './veil.js';

type PictureHeader = Extract<LiveHeader, { kind: 'picture' }>;

interface Props {
  readonly source: Source;
  /** Laid over the picture. */
  readonly children: ComponentChildren;
}

export function CameraView({ source, children }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const isDecoding = useRef(false);
  const [shown, setShown] = useState<PictureHeader>();
  const freshness = useViews(source.name, canvas, async (header, jpeg) => {
    // A slow device skips pictures rather than fall behind.
    if (header.kind !== 'picture' || isDecoding.current) return false;
    isDecoding.current = true;
    try {
      const bitmap = await createImageBitmap(new Blob([jpeg]));
      if (canvas.current) show(canvas.current, bitmap);
      bitmap.close();
      setShown(header);
      return true;
    } finally {
      isDecoding.current = false;
    }
  });
  const size = shown ?? { width: source.width ?? 4, height: source.height ?? 3 };
  const isLive = freshness === 'fresh' && source.status === 'seeing';
  return (
    <Picture size={size}>
      <canvas ref={canvas} role="img" aria-label={`Live picture of ${source.name}`} />
      {isLive && shown && <TrackBoxes marks={shown.tracks.flatMap(markOf)} size={size} />}
      <Veil source={source} freshness={freshness} />
      {children}
    </Picture>
  );
}

function show(canvas: HTMLCanvasElement, bitmap: ImageBitmap): void {
  const { width, height } = bitmap;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext('bitmaprenderer')!.transferFromImageBitmap(bitmap);
}

function markOf({ box, track, scores, isAlarming }: PictureHeader['tracks'][number]): TrackMark[] {
  if (!box || track === undefined) return [];
  const likeliest = CAMERA_CLASSES.reduce((best, next) => ((scores[next] ?? 0) > (scores[best] ?? 0) ? next : best));
  return [{ track, box, class: likeliest, score: scores[likeliest]!, isAlarming }];
}
