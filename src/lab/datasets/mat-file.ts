// MATLAB's level 5 MAT format, as far as `groundTruth` objects need it. Arrays are views that are opened
// one level at a time on request, so what a file nests deeper than its reader looks costs nothing.
import { inflateSync } from 'node:zlib';

export const MAX_MAT_BYTES = 64 * 2 ** 20;
export const MAX_INFLATED_BYTES = 256 * 2 ** 20;

/** The cause alone; the caller adds the file's name. */
export class MatError extends Error {}

const HEADER_BYTES = 128;
const SUBSYSTEM_OFFSET_AT = 116;
const MATRIX = 14;
const COMPRESSED = 15;
const MAX_FIELDS = 1024;
const CONTAINERS: Readonly<Record<number, MatArray['kind']>> = { 1: 'cell', 2: 'struct', 17: 'object' };

/** By storage type. MATLAB stores doubles in the smallest type that holds them exactly. */
const NUMBER_TYPES: Readonly<Record<number, readonly [size: number, read: (bytes: Buffer, at: number) => number]>> = {
  1: [1, (bytes, at) => bytes.readInt8(at)],
  2: [1, (bytes, at) => bytes.readUInt8(at)],
  3: [2, (bytes, at) => bytes.readInt16LE(at)],
  4: [2, (bytes, at) => bytes.readUInt16LE(at)],
  5: [4, (bytes, at) => bytes.readInt32LE(at)],
  6: [4, (bytes, at) => bytes.readUInt32LE(at)],
  7: [4, (bytes, at) => bytes.readFloatLE(at)],
  9: [8, (bytes, at) => bytes.readDoubleLE(at)],
};

interface Element {
  readonly type: number;
  readonly start: number;
  readonly end: number;
  readonly next: number;
}

function elementAt(bytes: Buffer, at: number, limit: number): Element {
  if (at + 8 > limit) throw new MatError('it is cut off or damaged');
  const tag = bytes.readUInt32LE(at);
  const packedSize = tag >>> 16;
  const size = packedSize || bytes.readUInt32LE(at + 4);
  const start = at + (packedSize ? 4 : 8);
  if (packedSize > 4 || start + size > limit) throw new MatError('it is cut off or damaged');
  return { type: tag & 0xffff, start, end: start + size, next: Math.ceil((start + size - at) / 8) * 8 + at };
}

export class MatArray {
  readonly kind: 'cell' | 'struct' | 'object' | 'numeric' | 'other' = 'numeric';
  readonly rows: number = 0;
  /** How many entries it has over all dimensions. */
  readonly length: number = 0;
  readonly fields: readonly string[] = [];
  private contentAt: number;

  constructor(
    private readonly bytes: Buffer,
    private readonly element: Element,
  ) {
    if (element.type !== MATRIX) throw new MatError('it is damaged: an array is missing');
    this.contentAt = element.start;
    if (element.start === element.end) return;
    const matlabClass = bytes[this.take().start]!;
    this.kind = CONTAINERS[matlabClass] ?? (matlabClass >= 6 && matlabClass <= 15 ? 'numeric' : 'other');
    if (this.kind === 'object') {
      // Its name, type system and class stand where other arrays have a shape.
      for (let text = 0; text < 3; text++) this.take();
      this.rows = this.length = 1;
      return;
    }
    const shape = this.decode(this.take(), 32);
    if (shape.length < 2 || !shape.every((size) => Number.isInteger(size) && size >= 0)) {
      throw new MatError('it is damaged: an array has no shape');
    }
    this.rows = shape[0]!;
    this.length = shape.reduce((product, size) => product * size);
    this.take();
    if (this.kind === 'struct') this.fields = this.takeFieldNames();
  }

  /** Column by column. */
  numbers(): number[] {
    if (this.length === 0) return [];
    const values = this.kind === 'numeric' ? this.decode(this.peek(), this.length) : [];
    if (values.length !== this.length) throw new MatError('it holds something else where numbers belong');
    return values;
  }

  /** The stored bytes of a numeric array. */
  rawBytes(): Buffer {
    const { start, end } = this.peek();
    return this.bytes.subarray(start, end);
  }

  /** A cell array's cells, an object's content, or a struct array's values, entry by entry and field by field. */
  *children(): Generator<MatArray> {
    if (this.kind === 'numeric' || this.kind === 'other') return;
    let at = this.contentAt;
    for (let left = this.length * (this.kind === 'struct' ? this.fields.length : 1); left > 0; left--) {
      const child = elementAt(this.bytes, at, this.element.end);
      yield new MatArray(this.bytes, child);
      at = child.next;
    }
  }

  /** One field's value in each entry of a struct array. */
  *column(field: string): Generator<MatArray> {
    let place = 0;
    if (!this.fields.includes(field)) return;
    for (const child of this.children()) if (this.fields[place++ % this.fields.length] === field) yield child;
  }

  private peek(): Element {
    return elementAt(this.bytes, this.contentAt, this.element.end);
  }

  private take(): Element {
    const element = this.peek();
    this.contentAt = element.next;
    return element;
  }

  private decode({ type, start, end }: Element, maxCount: number): number[] {
    const [size, read] = NUMBER_TYPES[type] ?? [];
    if (!size || !read || (end - start) % size || end - start > maxCount * size) {
      throw new MatError('it is damaged: numbers of an unknown type or count');
    }
    const values: number[] = [];
    for (let at = start; at < end; at += size) values.push(read(this.bytes, at));
    return values;
  }

  private takeFieldNames(): string[] {
    const [width = 0] = this.decode(this.take(), 1);
    const { start, end } = this.take();
    if (start === end) return [];
    const count = (end - start) / width;
    if (!Number.isInteger(width) || width > 256 || !Number.isInteger(count) || count < 1 || count > MAX_FIELDS) {
      throw new MatError('it is damaged: a struct has no readable field names');
    }
    return Array.from({ length: count }, (_, field) => {
      const at = start + field * width;
      return this.bytes.toString('latin1', at, at + width).split('\0', 1)[0]!;
    });
  }
}

/** The property values of the file's class objects, which MATLAB keeps apart in a "subsystem" block. */
export function* objectProperties(file: Buffer): Generator<MatArray> {
  const version = file.toString('latin1', HEADER_BYTES - 4, HEADER_BYTES);
  if (version === '\x00\x02IM') throw new MatError("it is a version 7.3 MAT file; save it with save(..., '-v7')");
  if (version !== '\x00\x01IM') throw new MatError('it is not a little-endian version 5 to 7 MAT file');
  const offsetText = file.toString('latin1', SUBSYSTEM_OFFSET_AT, SUBSYSTEM_OFFSET_AT + 8);
  if (/^[\0 ]+$/.test(offsetText)) return;
  const stored = elementAt(file, Number(file.readBigUInt64LE(SUBSYSTEM_OFFSET_AT)), file.length);
  const block = stored.type === COMPRESSED ? arrayAt(inflate(file, stored), 0) : new MatArray(file, stored);
  // The block's bytes are a MAT file of their own, with an 8-byte header.
  for (const wrapper of arrayAt(block.rawBytes(), 8).column('MCOS')) {
    for (const cells of wrapper.children()) yield* cells.children();
  }
}

function arrayAt(bytes: Buffer, at: number): MatArray {
  return new MatArray(bytes, elementAt(bytes, at, bytes.length));
}

function inflate(file: Buffer, { start, end }: Element): Buffer {
  try {
    return inflateSync(file.subarray(start, end), { maxOutputLength: MAX_INFLATED_BYTES });
  } catch (error) {
    const tooLarge = (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
    throw new MatError(
      tooLarge ? `it inflates past the limit of ${MAX_INFLATED_BYTES / 2 ** 20} MiB` : 'its compressed data is damaged',
    );
  }
}
