// Numbers from text, in any arrangement of rows. A DroneRF file is one row of 95 MB, which CSV libraries hold whole.
import { createReadStream } from 'node:fs';
import { InputError } from '../../core/errors.js';

const [COMMA, MINUS, POINT, ZERO, SEMICOLON, SPACE, QUOTE] = [44, 45, 46, 48, 59, 32, 34];
const MAX_VALUE_LETTERS = 64;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** What is left of a decimal comma, or of a mark between thousands, when it is taken for a separator. */
const SPLIT_NUMBER = /^0\d/;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_VALUE_LETTERS }, (_, power) => 10 ** power);

class ValueParser {
  /** Given so far. */
  private count = 0;
  /** Set by a separator that follows no value. It is a fault if a value follows in the same row. */
  private afterEmpty = false;
  private afterValue = false;
  private values = new Float32Array();

  constructor(
    private readonly path: string,
    private readonly separator: number,
  ) {}

  /** `text` ends between values. The result is valid until the next call. */
  parse(text: Buffer): Float32Array {
    if (this.values.length < text.length / 2) this.values = new Float32Array(text.length);
    const { values, separator } = this;
    let [filled, at] = [0, 0];
    while (at < text.length) {
      const start = at;
      const negative = text[at] === MINUS;
      if (negative) at++;
      const firstDigit = at;
      let digits = 0;
      let digit = text[at]! - ZERO;
      for (; digit >>> 0 < 10; digit = text[++at]! - ZERO) digits = digits * 10 + digit;
      const whole = at - firstDigit;
      let decimals = 0;
      if (digit === POINT - ZERO) {
        for (digit = text[++at]! - ZERO; digit >>> 0 < 10; digit = text[++at]! - ZERO, decimals++) {
          digits = digits * 10 + digit;
        }
      }
      const isPlain = (whole === 1 || (whole > 1 && text[firstDigit] !== ZERO)) && at - start < MAX_VALUE_LETTERS;
      if (isPlain && text[at] === separator && !this.afterEmpty) {
        values[filled++] = (negative ? -digits : digits) / POWERS_OF_TEN[decimals]!;
        this.afterValue = false;
        at++;
      } else if (this.endsValue(text[start]!)) {
        this.passMark(text[start]!);
        at = start + 1;
      } else {
        while (!this.endsValue(text[at]!)) at++;
        values[filled] = this.unusualValue(text.toString('utf8', start, at), this.count + filled + 1);
        filled++;
      }
    }
    this.count += filled;
    return values.subarray(0, filled);
  }

  endsValue(letter: number): boolean {
    return letter === this.separator || letter <= SPACE || letter === QUOTE;
  }

  private passMark(letter: number): void {
    const endsRow = letter === 10 || letter === 13;
    if (!endsRow && letter !== this.separator) return;
    this.afterEmpty = !endsRow && !this.afterValue;
    this.afterValue = false;
  }

  private unusualValue(word: string, place: number): number {
    const fault = (cause: string): InputError => new InputError(`${this.path}: value ${place} ${cause}`);
    if (this.afterEmpty) throw fault('is empty');
    const shown = JSON.stringify(word.slice(0, 20));
    const spelled = this.separator === COMMA ? word : word.replace(',', '.');
    if (word.length > MAX_VALUE_LETTERS || !NUMBER.test(spelled)) {
      throw fault(`is ${shown}; the file must hold numbers alone, in UTF-8, with no header`);
    }
    if (SPLIT_NUMBER.test(word)) throw fault(`is ${shown}; write numbers with a decimal point and no other marks`);
    this.afterValue = true;
    return Number(spelled);
  }
}

/** Each array is valid until the next. */
export async function* csvValues(path: string): AsyncGenerator<Float32Array> {
  let parser: ValueParser | undefined;
  let rest: Buffer = Buffer.alloc(0);
  for await (const piece of createReadStream(path, { highWaterMark: 2 ** 18 })) {
    let text = Buffer.concat([rest, piece]);
    if (!parser) {
      text = Buffer.from(new TextDecoder().decode(text));
      parser = new ValueParser(path, [SEMICOLON, 9].find((letter) => text.includes(letter)) ?? COMMA);
    }
    let end = text.length;
    while (end > 0 && !parser.endsValue(text[end - 1]!)) end--;
    yield parser.parse(text.subarray(0, end));
    rest = text.subarray(end);
    if (rest.length > MAX_VALUE_LETTERS) break;
  }
  if (parser) yield parser.parse(Buffer.concat([rest, Buffer.from('\n')]));
}
