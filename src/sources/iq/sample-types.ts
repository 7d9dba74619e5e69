// One scaling rule, that of SigMF's reference library: a whole number of b bits is divided by 2^(b-1), after
// taking 2^(b-1) off if it is unsigned. Floating-point samples are taken as they are.
import { InputError } from '../../core/errors.js';

export interface SampleType {
  /** As SigMF spells it. */
  readonly name: string;
  readonly isComplex: boolean;
  readonly kind: 'i' | 'u' | 'f';
  /** Of I or Q alone. */
  readonly valueBytes: number;
  readonly littleEndian: boolean;
}

const NAME = /^([cr])(?:([iu])8(?:_[lb]e)?|(f32|f64|[iu]16|[iu]32)_([lb])e)$/;
/** No receiver gives more, and the square of a value must fit 32 bits. */
const LARGEST_VALUE = 1e12;

/** `origin` says where the name was given. */
export function sampleTypeNamed(name: string, origin: string): SampleType {
  const [, form, byteKind, wide = `${byteKind}8`, order] = NAME.exec(name) ?? [];
  if (!form) {
    const known = 'ci8, cu8, or c or r with i16, u16, i32, u32, f32 or f64 and _le or _be, such as ci16_le';
    throw new InputError(`${origin} ${JSON.stringify(name.slice(0, 40))} is not a sample type; use ${known}`);
  }
  const [kind, valueBytes] = [wide[0] as SampleType['kind'], Number(wide.slice(1)) / 8];
  return { name, isComplex: form === 'c', kind, valueBytes, littleEndian: order !== 'b' };
}

export function sampleBytes(type: SampleType): number {
  return type.valueBytes * (type.isComplex ? 2 : 1);
}

function valueReader({ kind, valueBytes, littleEndian }: SampleType): (view: DataView, at: number) => number {
  if (kind === 'f' && valueBytes === 4) return (view, at) => view.getFloat32(at, littleEndian);
  if (kind === 'f') return (view, at) => view.getFloat64(at, littleEndian);
  const flip = kind === 'u' ? 1 << 31 : 0;
  const scaled = (topBits: number): number => (topBits ^ flip) / 2 ** 31;
  if (valueBytes === 1) return (view, at) => scaled(view.getUint8(at) << 24);
  if (valueBytes === 2) return (view, at) => scaled(view.getUint16(at, littleEndian) << 16);
  if (valueBytes === 3) return (view, at) => scaled((view.getUint16(at + 1, true) << 16) | (view.getUint8(at) << 8));
  return (view, at) => scaled(view.getInt32(at, littleEndian));
}

function decodeEach(type: SampleType, bytes: Uint8Array, values: Float32Array): void {
  const [read, view] = [valueReader(type), new DataView(bytes.buffer, bytes.byteOffset, bytes.length)];
  for (let at = 0; at < values.length; at++) values[at] = read(view, at * type.valueBytes);
}

const tables = new Map<string, Float32Array>();

/** What every possible two bytes decode to. */
function tableOf(type: SampleType): Float32Array {
  if (!tables.has(type.name)) {
    const words = new Uint16Array(2 ** 16);
    for (let word = 0; word < words.length; word++) words[word] = word;
    const table = new Float32Array(words.byteLength / type.valueBytes);
    decodeEach(type, new Uint8Array(words.buffer), table);
    tables.set(type.name, table);
  }
  return tables.get(type.name)!;
}

function lookUp<T extends Float32Array | Float64Array>(words: Uint16Array, table: T, values: T): void {
  const count = words.length;
  let at = 0;
  for (; at + 4 <= count; at += 4) {
    values[at] = table[words[at]!]!;
    values[at + 1] = table[words[at + 1]!]!;
    values[at + 2] = table[words[at + 2]!]!;
    values[at + 3] = table[words[at + 3]!]!;
  }
  for (; at < count; at++) values[at] = table[words[at]!]!;
}

/** Fills `values` from the start of `bytes`. Both must begin their buffers. */
export function decodeValues(type: SampleType, bytes: Uint8Array, values: Float32Array): void {
  const words = (): Uint16Array => new Uint16Array(bytes.buffer, 0, (values.length * type.valueBytes) / 2);
  if (type.valueBytes === 2) lookUp(words(), tableOf(type), values);
  // I and Q move together, as the eight bytes of one double.
  else if (type.valueBytes === 1 && type.isComplex) {
    lookUp(words(), new Float64Array(tableOf(type).buffer), new Float64Array(values.buffer, 0, values.length / 2));
  } else if (type.name.endsWith('f32_le')) values.set(new Float32Array(bytes.buffer, 0, values.length));
  else decodeEach(type, bytes, values);
}

/** `placeOf` turns a place in `values` into a sample's number in the recording. */
export function refuseNonNumbers(path: string, values: Float32Array, placeOf: (at: number) => number): void {
  for (let at = 0; at < values.length; at++) {
    if (Math.abs(values[at]!) <= LARGEST_VALUE) continue;
    const cause = 'the recording is damaged, or its sample type is another';
    throw new InputError(`${path}: sample ${placeOf(at)} is ${values[at]!.toPrecision(3)}; ${cause}`);
  }
}

/**
 * Whether signed numbers were read as unsigned, or the reverse. Noise around zero then piles up towards both ends of the
 * range and leaves the middle empty. A signal that clips fills the two end values, but still passes through the middle.
 */
export function hasWrongSign(type: SampleType, values: Float32Array): boolean {
  if (type.kind === 'f' || values.length < 256) return false;
  const endValue = 1 - Math.max(2 ** (1 - type.valueBytes * 8), 2 ** -23);
  const eighths = new Uint32Array(9);
  for (let at = 0; at < values.length; at++) {
    const size = Math.abs(values[at]!);
    eighths[size >= endValue ? 8 : Math.floor(size * 8)]!++;
  }
  const [middle, outer, atEnds] = [eighths[0]! + eighths[1]!, eighths[6]! + eighths[7]!, eighths[8]!];
  const risesToEnds = eighths[7]! + atEnds > eighths[6]! && outer + atEnds > 0.4 * values.length;
  return atEnds === values.length || (risesToEnds && outer > 5 * middle);
}
