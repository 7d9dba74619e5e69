import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { nudged, placeStyle, placeWords, pointedAt } from './places.js';
import { type Draft, FEWEST_CORNERS } from './use-draft.js';

/** Handles that reshape the selected area. */
export function Corners({ draft }: { readonly draft: Draft }): VNode {
  const { points } = draft.areas[draft.selected!]!;
  const layer = useRef<HTMLDivElement>(null);
  // Whatever had the focus is gone once the pen is put down or a corner is removed.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) layer.current!.querySelector('button')!.focus();
  }, [points.length]);

  function remove(index: number): void {
    if (points.length > FEWEST_CORNERS) draft.setCorners(points.toSpliced(index, 1));
  }

  function press(event: KeyboardEvent, index: number): void {
    const moved = nudged(points[index]!, event);
    if (moved) draft.setCorners(points.with(index, moved));
    if (event.key === 'Delete' || event.key === 'Backspace') remove(index);
  }

  return (
    <div class="corners" ref={layer}>
      {points.flatMap((point, index) => {
        const next = points[(index + 1) % points.length]!;
        const middle = { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
        return [
          <button
            key={`corner ${index}`}
            type="button"
            class="corner"
            style={placeStyle(point)}
            aria-label={`Corner ${index + 1}, ${placeWords(point)}`}
            onKeyDown={(event): void => press(event, index)}
            onDblClick={(): void => remove(index)}
            onPointerDown={(event): void => event.currentTarget.setPointerCapture(event.pointerId)}
            onPointerMove={(event): void => {
              if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
              draft.setCorners(points.with(index, pointedAt(event, layer.current!)));
            }}
          />,
          <button
            key={`middle ${index}`}
            type="button"
            class="corner middle"
            style={placeStyle(middle)}
            aria-label={`Add a corner after corner ${index + 1}`}
            onClick={(): void => draft.setCorners(points.toSpliced(index + 1, 0, middle))}
          />,
        ];
      })}
    </div>
  );
}
