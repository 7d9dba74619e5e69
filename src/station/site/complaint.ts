// Puts what is wrong with a site into one line. It never quotes a value, which may be a secret.
import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { type KeyPath, keysAt, placesOf } from './outline.js';
import { type Site, siteSchema } from './schema.js';

/** What other tools call our keys. */
const SYNONYMS: Readonly<Record<string, string>> = {
  cameras: 'sources',
  sensors: 'sources',
  type: 'sensor',
  url: 'input',
  path: 'input',
  file: 'input',
  lng: 'longitudeDegrees',
  location: 'position',
};
const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number, such as 0.5 or 20e6, with no unit or comma',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, with "- " before each entry',
  tuple: 'a list',
  object: 'keys and values, each as "key: value"',
};

/** `placeOf` says where a key was given: a file and line, or a flag. */
export function checkSite(input: unknown, placeOf: (path: KeyPath) => string = nameOf): Site {
  const { data, error } = siteSchema.safeParse(input, { reportInput: true });
  if (data) return data;
  // A misspelt key also leaves the right one missing, so it is the better clue.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0]!;
  if (issue.code !== 'unrecognized_keys') throw new InputError(`${placeOf(issue.path)}: ${wordsFor(issue)}`);
  const key = issue.keys[0]!;
  throw new InputError(`${placeOf([...issue.path, key])}: there is no such key; ${adviceOn(key, issue.path)}`);
}

/** Such as `sources[2].name`. A mistyped line can make a key of a secret, so only a key's first word is shown. */
export function nameOf(path: KeyPath): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${firstWord(String(key))}`));
  return parts.join('').slice(1) || 'the site';
}

function firstWord(key: string): string {
  return /[\p{L}\p{N}_-]{1,40}/u.exec(key)?.[0] ?? '?';
}

function wordsFor(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'custom' && issue.input === undefined && issue.path.length > 0) return 'this is missing';
  if (issue.code === 'invalid_type') return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  return issue.message;
}

function adviceOn(key: string, path: KeyPath): string {
  const keys = keysAt(path);
  if (keys.includes(firstWord(key)))
    return `write "${firstWord(key)}: ", with plain spaces before it and after the colon`;
  const meant = nearest(key, keys);
  if (meant) return `did you mean "${meant}"?`;
  const [home] = placesOf(key);
  if (home)
    return `it belongs ${home.length === 0 ? 'at the top level' : `under ${nameOf(home).replaceAll('[0]', '')}`}`;
  return `the keys here are ${keys.join(', ')}`;
}

function nearest(key: string, keys: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[_-]/g, '');
  const typed = plain(firstWord(key));
  const editsTo = (other: string): number => distance(typed, plain(other));
  const ranked = keys.toSorted((a, b) => editsTo(a) - editsTo(b));
  return (
    ranked.find((other) => editsTo(other) <= (typed.length > 4 ? 2 : 1)) ??
    ranked.find((other) => other === SYNONYMS[typed]) ??
    // People leave the unit off, and swap two letters.
    ranked.find((other) => typed.length > 2 && plain(other).startsWith(typed)) ??
    ranked.find((other) => [...plain(other)].sort().join() === [...typed].sort().join())
  );
}
