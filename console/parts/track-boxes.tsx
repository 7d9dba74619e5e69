import type { VNode } from 'preact';
import { type Box, centreOf } from '../../src/core/box.js';
import type { CameraClass } from '../../src/core/evidence.js';
import { PALETTE } from '../../src/outputs/palette.js';
import type { Size } from './picture.js';
import { percent } from './ticks.js';

export interface TrackMark {
  readonly track: number;
  readonly box: Box;
  readonly class: CameraClass;
  readonly score: number;
  readonly isAlarming: boolean;
}

export const colourOf = (name: CameraClass): string => `rgb(${PALETTE[name].join(' ')})`;

export function TrackBoxes({ marks, size }: { readonly marks: readonly TrackMark[]; readonly size: Size }): VNode {
  return (
    <ul class="tracks" aria-label="Tracks">
      {marks.map(({ track, box, class: name, score, isAlarming }) => {
        const centre = centreOf(box);
        const style = {
          left: percent(centre.x / size.width),
          top: percent(centre.y / size.height),
          width: percent(box.width / size.width),
          height: percent(box.height / size.height),
          '--tone': colourOf(name),
        };
        return (
          <li
            key={track}
            style={style}
            data-alarming={isAlarming}
            data-right={centre.x > 0.6 * size.width}
            data-top={box.y < 0.15 * size.height}
          >
            <span>{`${track} ${name} ${score.toFixed(2)}`}</span>
          </li>
        );
      })}
    </ul>
  );
}
