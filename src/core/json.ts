import { InputError } from './errors.js';

const MOST_LEVELS = 64;
/** Each takes far more memory than its two letters. */
const MOST_CONTAINERS = 4_000_000;
const [QUOTE, BACKSLASH, OPENING, CLOSING] = [0x22, 0x5c, 0x7b, 0x7d];

/** Parses a user's JSON, within limits that keep the stack and the heap safe. `source` starts each message. */
export function parseJson(text: string, source: string): unknown {
  refuseExcess(text, source);
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = text.trim() === '' ? 'it is empty' : (error as Error).message.replace(/[^!-~]+/g, ' ');
    throw new InputError(`${source}: not valid JSON in UTF-8 (${cause})`);
  }
}

function refuseExcess(text: string, source: string): void {
  let [depth, containers, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const letter = text.charCodeAt(at);
    // This one bit is all that tells a square bracket from a curly one.
    const bracket = letter | 0x20;
    if (letter === QUOTE) inString = !inString;
    else if (inString) at += letter === BACKSLASH ? 1 : 0;
    else if (bracket === CLOSING) depth--;
    else if (bracket === OPENING) {
      if (++depth > MOST_LEVELS) throw new InputError(`${source}: nests over ${MOST_LEVELS} levels deep`);
      if (++containers > MOST_CONTAINERS)
        throw new InputError(`${source}: holds over ${MOST_CONTAINERS} objects and lists`);
    }
  }
}
