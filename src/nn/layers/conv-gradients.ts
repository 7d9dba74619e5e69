// The gradients of a convolution on batch-last images, as gathers and matrix products. A "cell" is one pixel across
// the batch and a "tap" one position in the kernel. Cells are taken a tile at a time, so that the gathered copy,
// which is as many times larger as there are taps, stays in the processor's cache.
import { sizeOf, type Value } from '../graph.js';
import { concat, gather, transpose, view } from '../ops/shape.js';
import { matMul } from '../ops/vectors.js';
import type { Slide } from './window.js';

/** 768 kB, for a 1 MB second-level cache. Half or twice this trains a few percent slower. */
const TILE_FLOATS = 192 * 1024;

export interface Convolution {
  readonly x: Value;
  readonly filters: Value;
  readonly dy: Value;
  readonly down: Slide;
  readonly across: Slide;
}

/** The cell of the other image that a tap joins to `cell`, or undefined where that lies outside. */
type Link = (cell: number, tap: number) => number | undefined;

/** Gathers from the input, which is the cheaper side of a first layer. */
export function filterGradient({ x, filters, dy, down, across }: Convolution): Value {
  const taps = range(down.kernel * across.kernel);
  const link: Link = (cell, tap) =>
    cellAt(
      inputUnder(down, Math.floor(cell / across.outputs), Math.floor(tap / across.kernel)),
      inputUnder(across, cell % across.outputs, tap % across.kernel),
      down.inputs,
      across.inputs,
    );
  const [source, outputs] = [withZeroCell(x), asCells(dy)];
  let total: Value | undefined;
  for (const tile of tiles(source, range(outputs.shape[1]!), taps)) {
    total = addProduct(total, asRows(gather(outputs, 1, tile)), unfold(source, tile, taps, link));
  }
  return view(total!, filters.shape);
}

/**
 * The gradients of the input and of the filters, both from one gather of the output's gradient.
 * Under a stride, each phase of input cells meets only some of the taps, so each is done alone.
 */
export function bothGradients({ x, filters, dy, down, across }: Convolution): [Value, Value] {
  const [channels, depth] = filters.shape as [number, number];
  const batch = x.shape[3]!;
  const link: Link = (cell, tap) =>
    cellAt(
      outputOver(down, Math.floor(cell / across.inputs), Math.floor(tap / across.kernel)),
      outputOver(across, cell % across.inputs, tap % across.kernel),
      down.outputs,
      across.outputs,
    );
  const [source, inputs] = [withZeroCell(dy), asCells(x)];
  const byDepth = transpose(view(filters, [channels, depth, down.kernel * across.kernel]), [1, 0, 2]);
  const allPhases = phases(down, across).filter(({ taps }) => taps.length > 0);
  const inputParts: Value[] = [];
  const filterParts = allPhases.map(({ cells, taps }) => {
    const weights = asRows(gather(byDepth, 2, taps));
    let total: Value | undefined;
    for (const tile of tiles(source, cells, taps)) {
      const unfolded = unfold(source, tile, taps, link);
      const rows = asRows(gather(inputs, 1, tile));
      inputParts.push(view(matMul(weights, unfolded), [depth, tile.length, batch]));
      total = addProduct(total, unfolded, rows);
    }
    return total ? view(total, [channels, taps.length, depth]) : zeros(x, [channels, taps.length, depth]);
  });
  const cellOrder = allPhases.flatMap(({ cells }) => cells);
  const tapOrder = allPhases.flatMap(({ taps }) => taps);
  return [
    view(reassemble(inputParts, cellOrder, inputs.shape[1]!), x.shape),
    view(transpose(reassemble(filterParts, tapOrder, tapOrder.length)), filters.shape),
  ];
}

function inputUnder({ stride, padding }: Slide, output: number, tap: number): number {
  return output * stride + tap - padding;
}

function outputOver({ stride, padding }: Slide, input: number, tap: number): number {
  return (input + padding - tap) / stride;
}

function cellAt(row: number, column: number, height: number, width: number): number | undefined {
  return row >= 0 && row < height && column >= 0 && column < width ? row * width + column : undefined;
}

function phases(down: Slide, across: Slide): { cells: number[]; taps: number[] }[] {
  const along = ({ inputs, kernel, stride, padding }: Slide): { cells: number[]; taps: number[] }[] =>
    range(stride).map((phase) => ({
      cells: range(inputs).filter((input) => (input + padding) % stride === phase),
      taps: range(kernel).filter((tap) => tap % stride === phase),
    }));
  const grid = (rows: number[], columns: number[], width: number): number[] =>
    rows.flatMap((row) => columns.map((column) => row * width + column));
  return along(down).flatMap((rows) =>
    along(across).map((columns) => ({
      cells: grid(rows.cells, columns.cells, across.inputs),
      taps: grid(rows.taps, columns.taps, across.kernel),
    })),
  );
}

function tiles(source: Value, cells: number[], taps: number[]): number[][] {
  const floatsPerCell = source.shape[0]! * taps.length * source.shape[2]!;
  const size = Math.max(1, Math.floor(TILE_FLOATS / floatsPerCell));
  return range(Math.ceil(cells.length / size)).map((index) => cells.slice(index * size, (index + 1) * size));
}

/** Gives [channels x taps, cells x batch]. */
function unfold(source: Value, cells: number[], taps: number[], link: Link): Value {
  const [channels, length, batch] = source.shape as [number, number, number];
  const indices = taps.flatMap((tap) => cells.map((cell) => link(cell, tap) ?? length - 1));
  return view(gather(source, 1, indices), [channels * taps.length, cells.length * batch]);
}

/** Joins parts along axis 1, where they lie in `order`, and sorts them. A place that none fills is zero. */
function reassemble(parts: Value[], order: number[], count: number): Value {
  const places = new Map(order.map((index, place) => [index, place]));
  const filler = order.length < count ? [zeros(parts[0]!, parts[0]!.shape.with(1, 1))] : [];
  const sorted = range(count).map((index) => places.get(index) ?? order.length);
  return gather(concat([...parts, ...filler]), 1, sorted);
}

/** `total` plus `a` times the transpose of `b`. */
function addProduct(total: Value | undefined, a: Value, b: Value): Value {
  return a.graph.emit('Gemm', total ? [a, b, total] : [a, b], [a.shape[0]!, b.shape[0]!], { transB: 1 });
}

function asCells(images: Value): Value {
  const [channels, height, width, batch] = images.shape as [number, number, number, number];
  return view(images, [channels, height * width, batch]);
}

/** The extra, last cell stands for all padding. */
function withZeroCell(images: Value): Value {
  const cells = asCells(images);
  return concat([cells, zeros(cells, cells.shape.with(1, 1))]);
}

function asRows(x: Value): Value {
  return view(x, [x.shape[0]!, sizeOf(x.shape.slice(1))]);
}

function zeros({ graph }: Value, shape: readonly number[]): Value {
  return graph.constant(new Float32Array(sizeOf(shape)), shape);
}

function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
