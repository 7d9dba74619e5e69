import type { Frame } from '../core/frame.js';
import { Plane } from './plane.js';
import type { Workspace } from './workspace.js';

const SMALLEST_SIDE = 12;

/** Grey level = gain * count + offset. */
export interface GreyScale {
  readonly gain: number;
  readonly offset: number;
}

/** A picture at full size, half size, a quarter and so on. */
export class Pyramid {
  readonly levels: readonly Plane[];

  constructor(
    private readonly workspace: Workspace,
    width: number,
    height: number,
  ) {
    const count = Math.max(1, 1 + Math.floor(Math.log2(Math.min(width, height) / SMALLEST_SIDE)));
    this.levels = Array.from({ length: count }, (_, level) => new Plane(workspace, width >> level, height >> level));
  }

  /** `scale` applies to 16-bit pixels only. */
  load(pixels: Frame['pixels'], scale: GreyScale = { gain: 1 / 257, offset: 0 }): this {
    const { kernels } = this.workspace;
    const staged = this.workspace.scratch(pixels.byteLength);
    new Uint8Array(this.workspace.floats.buffer).set(
      new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.byteLength),
      staged,
    );
    let finer = this.levels[0]!;
    const widen = pixels instanceof Uint16Array ? kernels.widen16 : kernels.widen8;
    widen(staged, finer.pointer, finer.strideBytes, finer.width, finer.height, scale.gain, scale.offset);
    finer.extendEdges();
    for (const plane of this.levels.slice(1)) {
      kernels.halve(finer.pointer, finer.strideBytes, plane.pointer, plane.strideBytes, plane.width, plane.height);
      finer = plane.extendEdges();
    }
    return this;
  }
}
