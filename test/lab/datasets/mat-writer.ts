// Constructs MAT files with the layout in which MATLAB saves a groundTruth object.
import { deflateSync } from 'node:zlib';

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

function element(type, data) {
  if (data.length > 0 && data.length <= 4) return Buffer.concat([words((data.length << 16) | type), data], 8);
  return Buffer.concat([words(type, data.length), data], 8 + Math.ceil(data.length / 8) * 8);
}

const text = (value) => element(1, Buffer.from(value));
const matrix = (kind, ...parts) => element(14, Buffer.concat([element(6, words(kind, 0)), ...parts]));
const array = (kind, shape, ...parts) => matrix(kind, element(5, words(...shape)), text(''), ...parts);

export const cell = (cells) => array(1, [cells.length, 1], ...cells);

export function numbers(rows) {
  const values = (rows[0] ?? []).flatMap((_, column) => rows.map((row) => row[column]));
  const fitsBytes = values.every((value) => value === (value & 255));
  const data = fitsBytes ? element(2, Buffer.from(values)) : element(9, Buffer.from(Float64Array.from(values).buffer));
  return array(6, [rows.length, rows[0]?.length ?? 0], data);
}

export function struct(entries) {
  const fields = Object.keys(entries[0]);
  const names = text(fields.map((field) => field.padEnd(32, '\0')).join(''));
  return array(
    2,
    [entries.length, 1],
    element(5, words(32)),
    names,
    ...entries.flatMap((entry) => fields.map((field) => entry[field])),
  );
}

export function matFile(stored) {
  const header = Buffer.alloc(128, ' ');
  header.write('MATLAB 5.0 MAT-file');
  header.writeBigUInt64LE(128n, 116);
  header.write('\x00\x01IM', 124, 'latin1');
  return Buffer.concat([header, stored]);
}

export function compressed(bytes) {
  const data = deflateSync(bytes, { level: 1 });
  return Buffer.concat([words(15, data.length), data]);
}

export function subsystem(properties) {
  const wrapper = matrix(17, text(''), text('MCOS'), text('FileWrapper__'), cell(properties));
  const bytes = Buffer.concat([Buffer.from('\x00\x01IM\0\0\0\0', 'latin1'), struct([{ MCOS: wrapper }])]);
  return array(9, [1, bytes.length], element(2, bytes));
}

/** Each frame gives its boxes by class, as rows or as a ready array. */
export function labelData(frames) {
  const cellOf = (boxes = []) => (Buffer.isBuffer(boxes) ? boxes : numbers(boxes));
  const rows = frames.map((frame) => ({ Time: numbers([[1]]), BIRD: cellOf(frame.BIRD), DRONE: cellOf(frame.DRONE) }));
  return struct([{ LabelData: struct(rows) }]);
}

export const groundTruthFile = (frames) => matFile(compressed(subsystem([numbers([[3]]), labelData(frames)])));
