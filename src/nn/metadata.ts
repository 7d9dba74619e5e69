// What a model file says about itself, in ONNX's metadata_props. Checked by hand: a schema library would
// cost more to load than the model does.
import { InputError } from '../core/errors.js';
import { parseJson } from '../core/json.js';

const FORMAT_VERSION = 1;
const VERSION_KEY = 'format_version';

export interface Recording {
  readonly name: string;
  readonly sha256: string;
}

export interface ModelMetadata {
  /** What the model is for, such as 'thermal'. */
  readonly kind: string;
  readonly recipe: string;
  readonly classes: readonly string[];
  /** Any JSON object. The layer that owns the model gives it meaning, as it does `settings`. */
  readonly preprocessing: object;
  readonly settings: object;
  readonly trainedOn: readonly Recording[];
}

interface Property {
  readonly key: string;
  readonly value: string;
}

export function toProperties(metadata: ModelMetadata): Property[] {
  return Object.entries({
    [VERSION_KEY]: String(FORMAT_VERSION),
    kind: metadata.kind,
    recipe: metadata.recipe,
    classes: JSON.stringify(metadata.classes),
    preprocessing: JSON.stringify(metadata.preprocessing),
    settings: JSON.stringify(metadata.settings),
    trained_on: JSON.stringify(metadata.trainedOn.map(({ name, sha256 }) => ({ name, sha256 }))),
  }).map(([key, value]) => ({ key, value }));
}

export function fromProperties(properties: readonly Property[], source: string): ModelMetadata {
  const values = new Map(properties.map(({ key, value }) => [key, value]));
  const version = Number(values.get(VERSION_KEY));
  if (version > FORMAT_VERSION) {
    throw new InputError(
      `${source}: model format ${version} is newer than ${FORMAT_VERSION}; update Lapwing to use it`,
    );
  }
  if (version !== FORMAT_VERSION) throw new InputError(`${source}: not a Lapwing model (it has no format version)`);

  function field<T>(key: string, parse: (text: string) => unknown, valid: (value: unknown) => value is T): T {
    const invalid = new InputError(`${source}: the model's "${key}" is missing or damaged`);
    const text = values.get(key);
    let value: unknown;
    try {
      value = text === undefined ? undefined : parse(text);
    } catch {
      throw invalid;
    }
    if (!valid(value)) throw invalid;
    return value;
  }
  const json = (text: string): unknown => parseJson(text, source);
  return {
    kind: field('kind', String, isText),
    recipe: field('recipe', String, isText),
    classes: field('classes', json, listOf(isText)),
    preprocessing: field('preprocessing', json, isObject),
    settings: field('settings', json, isObject),
    trainedOn: field('trained_on', json, listOf(isRecording)),
  };
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function isRecording(value: unknown): value is Recording {
  return isObject(value) && isText(value.name) && isText(value.sha256);
}

function listOf<T>(valid: (value: unknown) => value is T): (value: unknown) => value is T[] {
  return (value): value is T[] => Array.isArray(value) && value.every(valid);
}
