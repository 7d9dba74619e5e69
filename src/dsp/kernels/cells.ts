// A spectrogram is rows of f32 cells. A cell of -1 has been taken out: it counts as 1 in a tile, and for nothing in a profile.
import { square, sumLanes } from './lanes';

/** Adds the power of each two spectra of `bins` complex values into one row, with the lowest frequency first. */
export function powerRows(spectra: usize, bins: i32, rows: i32, out: usize): void {
  const rowBytes = <usize>bins * 4;
  for (let row = 0; row < rows; row++, spectra += 4 * rowBytes, out += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const first = spectra + 2 * at;
      const second = first + 2 * rowBytes;
      const low = f32x4.add(square(v128.load(first)), square(v128.load(second)));
      const high = f32x4.add(square(v128.load(first, 16)), square(v128.load(second, 16)));
      const power = f32x4.add(v128.shuffle<f32>(low, high, 0, 2, 4, 6), v128.shuffle<f32>(low, high, 1, 3, 5, 7));
      v128.store(out + (at ^ (rowBytes >> 1)), power);
    }
  }
}

/** Sums each two neighbours, giving `count` values. */
export function sumPairs(values: usize, count: i32, out: usize): void {
  for (const end = out + <usize>count * 4; out < end; out += 16, values += 32) {
    const low = f32x4.abs(v128.load(values));
    const high = f32x4.abs(v128.load(values, 16));
    v128.store(out, f32x4.add(v128.shuffle<f32>(low, high, 0, 2, 4, 6), v128.shuffle<f32>(low, high, 1, 3, 5, 7)));
  }
}

/** Sums each `group` rows, giving `rows` rows. */
export function sumRowGroups(cells: usize, width: i32, rows: i32, group: i32, out: usize): void {
  const rowBytes = <usize>width * 4;
  const groupBytes = rowBytes * <usize>group;
  for (let row = 0; row < rows; row++, cells += groupBytes, out += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += 16) {
      let total = f32x4.abs(v128.load(cells + at));
      for (let down = rowBytes; down < groupBytes; down += rowBytes)
        total = f32x4.add(total, f32x4.abs(v128.load(cells + at + down)));
      v128.store(out + at, total);
    }
  }
}

/** Adds each two rows into `sums` wherever their tile of 16 bins is over 0 and under its column's limit, and counts those. */
export function sumQuietTiles(
  cells: usize,
  bins: i32,
  tileRows: i32,
  tiles: usize,
  limits: usize,
  sums: usize,
  counts: usize,
): void {
  const rowBytes = <usize>bins * 4;
  for (let row = 0; row < tileRows; row++, cells += 2 * rowBytes) {
    for (let column: usize = 0; column < rowBytes >> 4; column += 4, tiles += 4) {
      const tile = load<f32>(tiles);
      if (tile === 0 || tile > load<f32>(limits + column)) continue;
      store<f32>(counts + column, load<f32>(counts + column) + 1);
      for (let at = column << 4; at < (column + 4) << 4; at += 16) {
        const both = f32x4.add(v128.load(cells + at), v128.load(cells + rowBytes + at));
        v128.store(sums + at, f32x4.add(v128.load(sums + at), both));
      }
    }
  }
}

export function scaleColumns(cells: usize, bins: i32, rows: i32, scales: usize): void {
  const rowBytes = <usize>bins * 4;
  for (let row = 0; row < rows; row++, cells += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += 16) {
      v128.store(cells + at, f32x4.mul(v128.load(cells + at), v128.load(scales + at)));
    }
  }
}

/** For each of `width` columns, the sum and the number of its cells in `rows` rows. */
export function columnSums(cells: usize, bins: i32, rows: i32, width: i32, sums: usize, counts: usize): void {
  const rowBytes = <usize>bins * 4;
  const zero = f32x4.splat(0);
  for (let at: usize = 0; at < <usize>width * 4; at += 16) {
    let total = zero;
    let count = i32x4.splat(rows);
    for (let cell = cells + at, row = 0; row < rows; row++, cell += rowBytes) {
      const value = v128.load(cell);
      total = f32x4.add(total, f32x4.pmax(value, zero));
      count = i32x4.add(count, i32x4.shr_s(value, 31));
    }
    v128.store(sums + at, total);
    v128.store(counts + at, f32x4.convert_i32x4_s(count));
  }
}

/** For each of `rows` rows, the sum and the number of its cells in `width` columns. */
export function rowSums(cells: usize, bins: i32, rows: i32, width: i32, sums: usize, counts: usize): void {
  const last = <usize>((width - 1) & ~3) * 4;
  const inLast = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(((width - 1) & 3) + 1));
  const zero = f32x4.splat(0);
  for (let row = 0; row < rows; row++, cells += <usize>bins * 4, sums += 4, counts += 4) {
    let value = v128.and(v128.load(cells + last), inLast);
    let total = f32x4.pmax(value, zero);
    let taken = i32x4.shr_s(value, 31);
    for (let at: usize = 0; at < last; at += 16) {
      value = v128.load(cells + at);
      total = f32x4.add(total, f32x4.pmax(value, zero));
      taken = i32x4.add(taken, i32x4.shr_s(value, 31));
    }
    store<f32>(sums, inline.always(sumLanes(total)));
    store<f32>(counts, <f32>width + inline.always(sumLanes(f32x4.convert_i32x4_s(taken))));
  }
}

export function takeOut(cells: usize, bins: i32, rows: i32, width: i32): void {
  const taken = f32x4.splat(-1);
  for (let row = 0; row < rows; row++, cells += <usize>bins * 4) {
    const end = cells + <usize>width * 4;
    let at = cells;
    for (; at + 16 <= end; at += 16) v128.store(at, taken);
    for (; at < end; at += 4) store<f32>(at, -1);
  }
}
