import { areaOf, type Box, boxAround, distanceBetween, intersect, type Point } from '../../src/core/box.js';
import { sum } from '../../src/core/numbers.js';
import type { Placed, Projection } from './projection.js';

const TOGETHER_PIXELS = 18;
const LETTER = { width: 7, height: 13 };

export interface SensorMark {
  readonly at: Point;
  readonly names: readonly string[];
  readonly isFailing: boolean;
  readonly label: string;
  readonly labelBox: Box;
}

/** Sensors that stand together share a mark, which shows the worst of them. Labels step down out of each other's way. */
export function marksOf(sensors: readonly Placed[], projection: Projection): SensorMark[] {
  const groups: { readonly at: Point; readonly members: Placed[] }[] = [];
  for (const sensor of sensors) {
    const at = projection.pixelOf(sensor.position);
    const group = groups.find((other) => distanceBetween(other.at, at) < TOGETHER_PIXELS);
    if (group) group.members.push(sensor);
    else groups.push({ at, members: [sensor] });
  }
  const marks: SensorMark[] = [];
  for (const { at, members } of groups) {
    const failing = members.find(({ status }) => status && status !== 'seeing');
    const { name } = failing ?? members[0]!;
    const label = members.length > 1 ? `${name} +${members.length - 1}` : name;
    const [labelBox] = [0, 1, 2]
      .map((line) =>
        boxAround({ x: at.x, y: at.y + 15 + line * LETTER.height }, label.length * LETTER.width, LETTER.height - 2),
      )
      .map((box) => ({ box, coveredArea: sum(marks.map((mark) => areaOf(intersect(mark.labelBox, box)))) }))
      .sort((a, b) => a.coveredArea - b.coveredArea)
      .map(({ box }) => box);
    marks.push({
      at,
      names: members.map((member) => member.name),
      isFailing: failing !== undefined,
      label,
      labelBox: labelBox!,
    });
  }
  return marks;
}
