// Reads the NUT container (ffmpeg.org/nut.html) as FFmpeg writes it for one raw video stream. NUT carries the size,
// the pixel format and every timestamp in line with the pixels, so one process and one pipe do for a whole clip.
// It only ever sees FFmpeg's output, never a user's bytes, so checksums are not verified.
import { ByteReader } from './byte-reader.js';
import type { Size } from './picture.js';

export interface NutStream extends Size {
  /** Four characters that name the pixel format. */
  readonly tag: string;
}

/** What a frame's first byte stands for. */
interface FrameCode {
  readonly flags: number;
  readonly tickStep: number;
  readonly prefix: number;
}

const FILE_ID = 'nut/multimedia container\0';
const PACKET = 0x4e;
const SYNCPOINT = 0x4b;
const FLAG = { ticks: 8, stream: 16, size: 32, checksum: 64, prefix: 1024, coded: 4096 };
const LARGEST_FRAME_WITH_PREFIX = 4096;

export class NutReader {
  private readonly codes: FrameCode[] = [];
  /** Common first bytes, which small frames leave out. */
  private readonly prefixes: Uint8Array[] = [new Uint8Array()];
  private secondsPerTick = 1;
  private tickModulus = 1;
  private ticks = 0;

  constructor(private readonly input: ByteReader) {}

  async readHeader(): Promise<NutStream> {
    await this.input.bytes(FILE_ID.length + 1);
    await this.readMainHeader((await this.readPacket()).body);
    await this.input.byte();
    const { body } = await this.readPacket();
    await readNumbers(body, 2);
    const tag = (await readString(body)).toString('latin1');
    const [, tickBits] = await readNumbers(body, 5);
    this.tickModulus = 2 ** tickBits!;
    await readString(body);
    return { tag, width: await readNumber(body), height: await readNumber(body) };
  }

  /** Fills `pixels`, which has the size of a frame, and returns the time in seconds. Throws `EndOfStream` at the end. */
  async readFrame(pixels: Uint8Array): Promise<number> {
    const { input } = this;
    let first = await input.byte();
    for (; first === PACKET; first = await input.byte()) {
      const { kind, body } = await this.readPacket();
      if (kind === SYNCPOINT) this.ticks = await readNumber(body);
    }
    const code = this.codes[first]!;
    const flags = code.flags & FLAG.coded ? code.flags ^ (await readNumber(input)) : code.flags;
    if (flags & FLAG.stream) await readNumber(input);
    this.ticks = flags & FLAG.ticks ? this.unwrap(await readNumber(input)) : this.ticks + code.tickStep;
    if (flags & FLAG.size) await readNumber(input);
    const prefixIndex = flags & FLAG.prefix ? await readNumber(input) : code.prefix;
    if (flags & FLAG.checksum) await input.bytes(4);
    const prefix = this.prefixes[pixels.length > LARGEST_FRAME_WITH_PREFIX ? 0 : prefixIndex]!;
    pixels.set(prefix);
    await input.fill(pixels.subarray(prefix.length));
    return this.ticks * this.secondsPerTick;
  }

  /** A timestamp is stored whole, above the modulus, or as the low bits of one near the last. */
  private unwrap(coded: number): number {
    const modulus = this.tickModulus;
    if (coded >= modulus) return coded - modulus;
    const lowest = this.ticks - (modulus / 2 - 1);
    return lowest + ((((coded - lowest) % modulus) + modulus) % modulus);
  }

  /** Reads on from the second byte of a packet's start code. */
  private async readPacket(): Promise<{ kind: number; body: ByteReader }> {
    const startCode = await this.input.bytes(7);
    const length = await readNumber(this.input);
    if (length > 4096) await this.input.bytes(4);
    const body = await this.input.bytes(length);
    return { kind: startCode[0]!, body: new ByteReader([body].values()) };
  }

  private async readMainHeader(body: ByteReader): Promise<void> {
    const [, , , , numerator, denominator] = await readNumbers(body, 6);
    this.secondsPerTick = numerator! / denominator!;
    let [tickStep, sizeFactor, prefix] = [0, 1, 0];
    while (this.codes.length < 256) {
      const flags = await readNumber(body);
      const fields = await readNumbers(body, await readNumber(body));
      if (fields[0] !== undefined) tickStep = fields[0] % 2 ? (fields[0] + 1) / 2 : -fields[0] / 2;
      sizeFactor = fields[1] ?? sizeFactor;
      prefix = fields[7] ?? prefix;
      const code = { flags, tickStep, prefix };
      for (let left = fields[5] ?? sizeFactor - (fields[3] ?? 0); left > 0; left--) {
        if (this.codes.length === PACKET) this.codes.push(code);
        this.codes.push(code);
      }
    }
    for (let left = await readNumber(body); left > 0; left--) this.prefixes.push(await readString(body));
  }
}

async function readNumber(input: ByteReader): Promise<number> {
  for (let value = 0; ; ) {
    const byte = await input.byte();
    value = value * 128 + (byte & 127);
    if (byte < 128) return value;
  }
}

async function readNumbers(input: ByteReader, count: number): Promise<number[]> {
  const numbers = [];
  while (numbers.length < count) numbers.push(await readNumber(input));
  return numbers;
}

async function readString(input: ByteReader): Promise<Buffer> {
  return input.bytes(await readNumber(input));
}
