import type { TargetedMouseEvent, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { distanceBetween, type Point } from '../../src/core/box.js';
import { nudged, placeStyle, placeWords, pointedAt } from './places.js';
import { type Draft, FEWEST_CORNERS } from './use-draft.js';

const CLOSING_SHARE = 0.02;

/** Lays the corners of a new area. It is one button over the whole picture, with a crosshair for the keyboard. */
export function Pen({ draft }: { readonly draft: Draft }): VNode {
  const { points } = draft.areas[draft.selected!]!;
  const [crosshair, setCrosshair] = useState<Point>({ x: 0.5, y: 0.5 });
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    button.current!.focus();
    button.current!.scrollIntoView({ block: 'nearest' });
  }, []);

  function place(event: TargetedMouseEvent<HTMLButtonElement>): void {
    const isKey = event.detail === 0;
    const point = isKey ? crosshair : pointedAt(event, event.currentTarget);
    const isRepeat = [points[0], points.at(-1)].some((end) => end && distanceBetween(end, point) < CLOSING_SHARE);
    if (!isRepeat) draft.setCorners([...points, point]);
    else if (points.length >= FEWEST_CORNERS) draft.finish();
  }

  function press(event: KeyboardEvent): void {
    if (event.key === 'Escape') draft.remove(draft.selected!);
    if (event.key === 'Backspace') draft.setCorners(points.slice(0, -1));
    setCrosshair(nudged(crosshair, event) ?? crosshair);
  }

  const label = `Place corner ${points.length + 1} at ${placeWords(crosshair)}`;
  return (
    <button ref={button} type="button" class="pen" aria-label={label} onClick={place} onKeyDown={press}>
      {points.map((point, index) => (
        <span key={index} class="corner" style={placeStyle(point)} />
      ))}
      <span class="crosshair" style={placeStyle(crosshair)} />
    </button>
  );
}
