import { readFileSync } from 'node:fs';
import { sizeOf, type Value, type Weights } from '../graph.js';

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];
const [FLOAT_BYTES, VECTOR_BYTES, PAGE_BYTES] = [4, 16, 65536];
/** The order of the four equal regions of memory. */
const [WEIGHTS, MEANS, SQUARES, GRADIENTS] = [0, 1, 2, 3];

interface Kernels {
  readonly memory: WebAssembly.Memory;
  sumOfSquares(values: number, bytes: number): number;
  adam(...parameters: number[]): void;
}

export interface Update {
  /** Counts from 0. */
  readonly step: number;
  readonly learningRate: number;
  readonly weightDecay: number;
  readonly gradientScale: number;
}

/** AdamW. Weights and gradients are views of the kernel's memory, which ONNX Runtime reads and writes in place. */
export class Adam {
  readonly weights: Weights;
  readonly gradients: Weights;
  /** The weights and both moments: all that a checkpoint needs. */
  readonly state: Uint8Array;
  private readonly kernels: Kernels;
  private readonly slots: { value: Value; offset: number; bytes: number }[] = [];
  private readonly regionBytes: number = 0;

  constructor(
    values: readonly Value[],
    private readonly pace: (weightName: string) => number = () => 1,
  ) {
    const module = new WebAssembly.Module(readFileSync(new URL('../../../dist/nn.wasm', import.meta.url)));
    this.kernels = new WebAssembly.Instance(module).exports as unknown as Kernels;
    for (const value of values) {
      const bytes = Math.ceil((sizeOf(value.shape) * FLOAT_BYTES) / VECTOR_BYTES) * VECTOR_BYTES;
      this.slots.push({ value, offset: this.regionBytes, bytes });
      this.regionBytes += bytes;
    }
    this.kernels.memory.grow(Math.ceil((4 * this.regionBytes) / PAGE_BYTES));
    this.weights = this.views(WEIGHTS);
    this.gradients = this.views(GRADIENTS);
    this.state = new Uint8Array(this.kernels.memory.buffer, 0, GRADIENTS * this.regionBytes);
  }

  gradientNorm(): number {
    return Math.sqrt(this.kernels.sumOfSquares(GRADIENTS * this.regionBytes, this.regionBytes));
  }

  /** Decay spares biases and batch-norm scales, which have one axis. */
  update({ step, learningRate, weightDecay, gradientScale }: Update): void {
    const correction = Math.sqrt(1 - BETA2 ** (step + 1));
    const stepSize = (learningRate * correction) / (1 - BETA1 ** (step + 1));
    for (const { value, offset, bytes } of this.slots) {
      if (!value.learns) continue;
      const arrays = [WEIGHTS, GRADIENTS, MEANS, SQUARES].map((region) => region * this.regionBytes + offset);
      const pace = this.pace(value.name);
      const shrink = value.shape.length > 1 ? 1 - pace * learningRate * weightDecay : 1;
      this.kernels.adam(...arrays, bytes, gradientScale, BETA1, BETA2, pace * stepSize, EPSILON * correction, shrink);
    }
  }

  private views(region: number): Weights {
    const { buffer } = this.kernels.memory;
    return new Map(
      this.slots.map(({ value, offset }) => [
        value.name,
        new Float32Array(buffer, region * this.regionBytes + offset, sizeOf(value.shape)),
      ]),
    );
  }
}
