import { InputError } from '../core/errors.js';

/** Text copied from a web page has no-break spaces where YAML needs plain ones. */
const PASTED_SPACES = /(?<=^|[\s:,-])\u00a0/g;

export function textOf(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${path}: not UTF-8 text; save it as UTF-8`);
  }
}

export function yamlTextOf(bytes: Uint8Array, path: string): string {
  return textOf(bytes, path).replace(/\r\n?/g, '\n').replace(PASTED_SPACES, ' ');
}
