// Cuts live Matroska (RFC 9559), as FFmpeg writes it for one track in milliseconds, into clusters that start at keys.
// It only ever sees FFmpeg's output, never a user's bytes.
import { ByteReader } from '../byte-reader.js';
import type { Piece, Tape } from './tape.js';

interface Element {
  readonly id: number;
  readonly whole: Buffer;
  readonly body: Buffer;
}

const ID = {
  segment: 0x18538067,
  cluster: 0x1f43b675,
  time: 0xe7,
  simple: 0xa3,
  group: 0xa0,
  block: 0xa1,
  refers: 0xfb,
};
const KEY_FLAG = 0x80;

/** Goes on until the stream ends, and then throws `EndOfStream`. */
export async function tapeMatroska(stream: AsyncIterable<Uint8Array>, tape: Tape): Promise<never> {
  const input = new ByteReader(stream[Symbol.asyncIterator]());
  const readField = async (): Promise<Buffer> => {
    const first = await input.byte();
    return Buffer.concat([Buffer.of(first), await input.bytes(lengthOf(first) - 1)]);
  };
  for (let isHeader = true; ; ) {
    const [idField, sizeField] = [await readField(), await readField()];
    const id = wholeNumber(idField);
    // The segment holds all the rest.
    const body = await input.bytes(id === ID.segment ? 0 : sizeOf(sizeField));
    isHeader &&= id !== ID.cluster;
    if (isHeader) tape.header = Buffer.concat([tape.header, idField, sizeField, body]);
    else if (id === ID.cluster) for (const piece of piecesOf(body)) tape.add(piece);
  }
}

function piecesOf(cluster: Buffer): Piece[] {
  const elements = elementsOf(cluster);
  const time = elements.find(({ id }) => id === ID.time)!;
  const runs: (Omit<Piece, 'bytes'> & { blocks: Buffer[] })[] = [];
  for (const { id, body, whole } of elements) {
    if (id !== ID.simple && id !== ID.group) continue;
    const parts = id === ID.group ? elementsOf(body) : undefined;
    const block = parts?.find((part) => part.id === ID.block)?.body ?? body;
    const isKey = parts ? parts.every((part) => part.id !== ID.refers) : (block[3]! & KEY_FLAG) > 0;
    const seconds = (wholeNumber(time.body) + block.readInt16BE(1)) / 1000;
    if (isKey || runs.length === 0) runs.push({ seconds, isKey, blocks: [] });
    runs.at(-1)!.blocks.push(whole);
  }
  return runs.map(({ blocks, ...piece }) => {
    const bytes = Buffer.concat([Buffer.alloc(12), time.whole, ...blocks]);
    bytes.writeUInt32BE(ID.cluster);
    bytes[4] = 1;
    bytes.writeUInt32BE(bytes.length - 12, 8);
    return { ...piece, bytes };
  });
}

function elementsOf(bytes: Buffer): Element[] {
  const elements: Element[] = [];
  for (let start = 0; start < bytes.length; ) {
    const sizeAt = start + lengthOf(bytes[start]!);
    const bodyAt = sizeAt + lengthOf(bytes[sizeAt]!);
    const end = bodyAt + sizeOf(bytes.subarray(sizeAt, bodyAt));
    const id = wholeNumber(bytes.subarray(start, sizeAt));
    elements.push({ id, whole: bytes.subarray(start, end), body: bytes.subarray(bodyAt, end) });
    start = end;
  }
  return elements;
}

/** A field's leading zeros count its further bytes. */
function lengthOf(firstByte: number): number {
  return Math.clz32(firstByte) - 23;
}

function wholeNumber(bytes: Uint8Array): number {
  return bytes.reduce((value, byte) => 256 * value + byte, 0);
}

function sizeOf(field: Uint8Array): number {
  return field.reduce((value, byte, place) => 256 * value + (place === 0 ? byte & (0xff >> field.length) : byte), 0);
}
