import { InvalidArgumentError } from 'commander';

function numberParser(accepts: (value: number) => boolean, expected: string): (text: string) => number {
  return (text: string): number => {
    const value = Number(text);
    if (text.trim() === '' || !Number.isFinite(value) || !accepts(value)) {
      throw new InvalidArgumentError(`Expected ${expected}.`);
    }
    return value;
  };
}

export const parseScore = numberParser((value) => value >= 0 && value <= 1, 'a number from 0 to 1');
export const parseSeconds = numberParser(() => true, 'a number of seconds');
export const parseDecibels = numberParser(() => true, 'a number of decibels');
export const parsePositive = numberParser((value) => value > 0, 'a number above 0');
export const parseHertz = numberParser((value) => value >= 0, 'a number of hertz, such as 2437e6');
export const parseCount = numberParser((value) => Number.isSafeInteger(value) && value > 0, 'a whole number above 0');
export const parseWholeNumber = numberParser((value) => Number.isSafeInteger(value) && value >= 0, 'a whole number');

/** For an option that may be given more than once. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];
}
