import { readFileSync } from 'node:fs';

type Kernel = (...values: number[]) => number;

/** The exports of `kernels/`. Only this layer calls them; pointers and strides are in bytes. */
export type Kernels = Readonly<
  Record<
    | 'addResampled'
    | 'addTurned'
    | 'addWeighted'
    | 'bandPowers'
    | 'blend'
    | 'boostByDifference'
    | 'columnSums'
    | 'copyScaled'
    | 'decibels'
    | 'digitise'
    | 'dualWindowContrast'
    | 'equalise'
    | 'extendEdges'
    | 'extremeAlong'
    | 'firstFreeByte'
    | 'flowMoments'
    | 'fuseGradient'
    | 'halve'
    | 'largestDeparture'
    | 'localEntropy'
    | 'meanAndDeviation'
    | 'powerRows'
    | 'powers'
    | 'replaceWhereAbove'
    | 'rowSums'
    | 'scaleColumns'
    | 'siftMode'
    | 'smallChange'
    | 'strongestPeaks'
    | 'sumPairs'
    | 'sumQuietTiles'
    | 'sumRowGroups'
    | 'takeOut'
    | 'widen8'
    | 'widen16'
    | 'windowFrames',
    Kernel
  >
>;

const PAGE_BYTES = 65_536;
const MOST_SPARE_BYTES = 2 ** 26;
let compiled: WebAssembly.Module | undefined;
let spare: Workspace | undefined;

/** SIMD kernels with a memory of their own. Nothing is freed singly: drop the workspace and all of it goes. */
export class Workspace {
  readonly kernels: Kernels;
  /** All of the memory. Allocating replaces this view, so do not keep it. */
  floats: Float32Array;
  private readonly memory: WebAssembly.Memory;
  private nextByte: number;
  private scratchStart = 0;
  private scratchBytes = 0;

  constructor() {
    compiled ??= new WebAssembly.Module(readFileSync(new URL('../../dist/dsp.wasm', import.meta.url)));
    const { exports } = new WebAssembly.Instance(compiled);
    this.kernels = exports as Kernels;
    this.memory = exports.memory as WebAssembly.Memory;
    this.floats = new Float32Array(this.memory.buffer);
    this.nextByte = this.kernels.firstFreeByte();
  }

  /** Reuses the last one given back: each new memory brings on a full garbage collection, which adds up over many clips. */
  static borrow(): Workspace {
    const workspace = spare ?? new Workspace();
    spare = undefined;
    return workspace;
  }

  /** Nothing allocated here may be used afterwards. */
  giveBack(): void {
    if (this.nextByte > MOST_SPARE_BYTES) return;
    const firstByte = this.kernels.firstFreeByte();
    new Uint8Array(this.memory.buffer).fill(0, firstByte, this.nextByte);
    this.nextByte = firstByte;
    this.scratchBytes = 0;
    spare = this;
  }

  /** Zeroed and aligned to a cache line, with room for a kernel to read one vector past the end. */
  allocate(bytes: number): number {
    const start = Math.ceil(this.nextByte / 64) * 64;
    this.nextByte = start + bytes + 16;
    const missing = this.nextByte - this.memory.buffer.byteLength;
    if (missing > 0) {
      this.memory.grow(Math.ceil(missing / PAGE_BYTES));
      this.floats = new Float32Array(this.memory.buffer);
    }
    return start;
  }

  /** Memory that is the caller's until the next call. */
  scratch(bytes: number): number {
    if (bytes > this.scratchBytes) {
      this.scratchStart = this.allocate(bytes);
      this.scratchBytes = bytes;
    }
    return this.scratchStart;
  }

  view(pointer: number, count: number): Float32Array {
    return this.floats.subarray(pointer / 4, pointer / 4 + count);
  }
}
