import type { Workspace } from './workspace.js';

/** How far past its edges a plane can be read, in pixels. */
const MARGIN = 20;

/** A grey picture of 32-bit floats in a workspace. Filters read its margin, so call `extendEdges` before them. */
export class Plane {
  readonly pointer: number;
  readonly strideBytes: number;

  constructor(
    readonly workspace: Workspace,
    readonly width: number,
    readonly height: number,
  ) {
    this.strideBytes = (Math.ceil(width / 4) * 4 + 2 * MARGIN) * 4;
    const start = workspace.allocate(this.strideBytes * (height + 2 * MARGIN));
    this.pointer = start + MARGIN * (this.strideBytes + 4);
  }

  /** A new plane of this size. */
  twin(): Plane {
    return new Plane(this.workspace, this.width, this.height);
  }

  pointerTo(x: number, y: number): number {
    return this.pointer + y * this.strideBytes + x * 4;
  }

  at(x: number, y: number): number {
    return this.workspace.floats[this.pointerTo(x, y) >>> 2]!;
  }

  /** Takes packed rows, and fills the margin. */
  write(values: Float32Array): this {
    for (let y = 0; y < this.height; y++) {
      this.workspace.floats.set(values.subarray(y * this.width, (y + 1) * this.width), this.pointerTo(0, y) / 4);
    }
    return this.extendEdges();
  }

  extendEdges(): this {
    this.workspace.kernels.extendEdges(this.pointer, this.strideBytes, this.width, this.height, MARGIN);
    return this;
  }
}
