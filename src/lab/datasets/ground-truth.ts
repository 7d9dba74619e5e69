// The `groundTruth` objects that MATLAB's Video Labeler saves.
import type { Box } from '../../core/box.js';
import { InputError } from '../../core/errors.js';
import { type ClassNames, classOf } from './class-names.js';
import { type MatArray, MatError, objectProperties } from './mat-file.js';
import type { Label } from './recording.js';

const MAX_FRAMES = 1_000_000;
const MAX_BOXES_IN_CELL = 1000;

/** Every frame's labels. `path` names the file in messages. */
export function parseGroundTruth(file: Buffer, path: string, classes?: ClassNames): Map<number, Label[]> {
  try {
    const table = labelTable(file);
    const labels = new Map<number, Label[]>();
    let place = 0;
    for (const cell of table.children()) {
      const frame = Math.floor(place / table.fields.length);
      const field = table.fields[place++ % table.fields.length]!;
      if (!labels.has(frame)) labels.set(frame, []);
      if (field === 'Time' || cell.length === 0) continue;
      const cameraClass = classOf(field, classes, path);
      if (cameraClass === 'ignore') continue;
      for (const box of boxesIn(cell, frame)) labels.get(frame)!.push({ class: cameraClass, box });
    }
    return labels;
  } catch (error) {
    throw error instanceof MatError ? new InputError(`${path}: cannot read the labels: ${error.message}`) : error;
  }
}

/** A struct array with an entry for each frame and a field for each class. */
function labelTable(file: Buffer): MatArray {
  let table: MatArray | undefined;
  for (const property of objectProperties(file)) {
    for (const found of property.column('LabelData')) {
      if (table) throw new MatError('it holds several groundTruth objects; save one to a file');
      table = found;
    }
  }
  if (!table) throw new MatError('it holds no groundTruth object');
  if (table.length === 0 || !table.fields.some((field) => field !== 'Time')) {
    throw new MatError('its LabelData is not a table of frames and classes');
  }
  if (table.length > MAX_FRAMES) throw new MatError(`it has more than ${MAX_FRAMES} frames`);
  return table;
}

function boxesIn(cell: MatArray, frame: number): Box[] {
  if (cell.length > 4 * MAX_BOXES_IN_CELL) throw new MatError(`frame ${frame} has over ${MAX_BOXES_IN_CELL} boxes`);
  // A label with attributes is a struct that wraps its rectangle.
  const matrices = cell.fields.includes('Position') ? [...cell.column('Position')] : [cell];
  return matrices.flatMap((matrix) => {
    const { rows } = matrix;
    if (matrix.length !== 4 * rows || rows > MAX_BOXES_IN_CELL) {
      throw new MatError(`frame ${frame} has a label that is no rectangle`);
    }
    const values = matrix.numbers();
    if (!values.every((value, place) => Number.isFinite(value) && (place < 2 * rows || value > 0))) {
      throw new MatError(`frame ${frame} has a box with no position or size`);
    }
    return values.slice(0, rows).map((x, row) => ({
      x: x - 1,
      y: values[rows + row]! - 1,
      width: values[2 * rows + row]!,
      height: values[3 * rows + row]!,
    }));
  });
}
