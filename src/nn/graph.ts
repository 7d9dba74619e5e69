import type { Random } from '../core/random.js';

export type Shape = readonly number[];
export type Weights = Map<string, Float32Array>;

/** A tensor in the description of a network. It holds no numbers. */
export interface Value {
  readonly graph: Graph;
  readonly name: string;
  /** Includes the batch axis, which reads 1 for inference although any size will run. */
  readonly shape: Shape;
  /** Whether it depends on a trained weight, and so needs a gradient. */
  readonly learns: boolean;
  /** The same images with the batch axis last, where they were computed that way. */
  readonly batchLast?: Value;
}

export interface Literal {
  readonly shape: Shape;
  readonly data: Float32Array | BigInt64Array;
}

/** A plain number is an integer attribute. */
export type Attribute = number | readonly number[] | { readonly float: number } | Literal;

export interface Operation {
  readonly type: string;
  readonly inputs: readonly string[];
  readonly output: string;
  readonly attributes: Readonly<Record<string, Attribute>>;
}

/** Gives the gradient of each input from that of the output. An input that does not learn may go without. */
export type Backward = (gradient: Value) => readonly (Value | undefined)[];

export type Initialiser = (random: Random, index: number) => number;

export interface Weight {
  readonly value: Value;
  readonly initialiser: Initialiser;
}

export function sizeOf(shape: Shape): number {
  return shape.reduce((product, length) => product * length, 1);
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((length, axis) => length === b[axis]);
}

export interface GraphOptions {
  /**
   * How training stores images. `batch-last`, the default, is the faster for small pictures in large batches on a CPU.
   * `batch-first` is for large pictures, depthwise convolutions and graphics cards.
   */
  readonly layout?: 'batch-last' | 'batch-first' | undefined;
  /** Says by its name whether a weight keeps its starting value. A frozen batch norm keeps its statistics too. */
  readonly frozen?: ((weightName: string) => boolean) | undefined;
}

/** Records the ONNX operations of a network as its description runs, and how to differentiate them. */
export class Graph {
  readonly operations: Operation[] = [];
  readonly inputs = new Map<string, Value>();
  readonly weights = new Map<string, Weight>();
  readonly tape: { output: Value; inputs: readonly Value[]; backward: Backward }[] = [];
  /** Inputs that the trainer fills at random. */
  readonly dropoutMasks: { mask: Value; rate: number }[] = [];
  /** Weights that follow a figure measured on each batch instead of a gradient. */
  readonly measurements: { weight: Value; measured: Value }[] = [];
  /** Of the convolutions and matrix products so far. */
  multiplyAdds = 0;
  /** Whether images of any height and width will run at inference. */
  hasFreeSize = false;
  readonly isBatchLast: boolean;

  constructor(
    readonly mode: 'training' | 'inference',
    readonly batchSize = 1,
    private readonly options: GraphOptions = {},
  ) {
    this.isBatchLast = mode === 'training' && options.layout !== 'batch-first';
  }

  /** `shape` is that of one sample. `rows` is for a training input that has more or fewer rows than the batch. */
  input(name: string, shape: Shape, rows = this.batchSize): Value {
    const value = this.inputs.get(name) ?? { graph: this, name, shape: [rows, ...shape], learns: false };
    assertShape(value, [rows, ...shape]);
    this.inputs.set(name, value);
    return value;
  }

  /** An image input whose height and width are free at inference. The network must not reshape or slice it. */
  picture(name: string, shape: Shape): Value {
    this.hasFreeSize = this.mode === 'inference';
    return this.input(name, shape);
  }

  isFrozen(weightName: string): boolean {
    return this.options.frozen?.(weightName) ?? false;
  }

  /** Asking for a name twice shares the weight. */
  weight(name: string, shape: Shape, initialiser: Initialiser, mayLearn = true): Value {
    const learns = mayLearn && !this.isFrozen(name);
    const weight = this.weights.get(name) ?? { value: { graph: this, name, shape, learns }, initialiser };
    assertShape(weight.value, shape);
    this.weights.set(name, weight);
    return weight.value;
  }

  constant(data: ArrayLike<number>, shape: Shape = [data.length]): Value {
    if (data.length !== sizeOf(shape)) throw new RangeError(`${data.length} numbers do not fill [${shape}]`);
    return this.emit('Constant', [], shape, { value: { shape, data: Float32Array.from(data) } });
  }

  integers(data: readonly number[]): Value {
    const shape = [data.length];
    return this.emit('Constant', [], shape, { value: { shape, data: BigInt64Array.from(data, BigInt) } });
  }

  /** Appends one ONNX operation, through which no gradient flows until `differentiable` says how. */
  emit(
    type: string,
    inputs: readonly (Value | undefined)[],
    shape: Shape,
    attributes: Operation['attributes'] = {},
  ): Value {
    const output = `%${this.operations.length}`;
    this.operations.push({ type, inputs: inputs.map((input) => input?.name ?? ''), output, attributes });
    return { graph: this, name: output, shape, learns: false };
  }
}

export function differentiable(result: Value, inputs: readonly Value[], backward: Backward): Value {
  const output = { ...result, learns: inputs.some(({ learns }) => learns) };
  if (output.learns) result.graph.tape.push({ output, inputs, backward });
  return output;
}

export function assertShape(value: Value, shape: Shape): void {
  if (!sameShape(value.shape, shape)) throw new RangeError(`${value.name} is [${value.shape}], not [${shape}]`);
}

export function assertRank(value: Value, rank: number, user: string): void {
  if (value.shape.length !== rank) throw new RangeError(`${user} needs ${rank} axes, not [${value.shape}]`);
}
