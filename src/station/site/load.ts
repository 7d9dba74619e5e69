// Makes one site from a file, flags that add to it or replace its values, and secrets in the environment.
import { InputError } from '../../core/errors.js';
import { checkSite, nameOf } from './complaint.js';
import type { KeyPath } from './outline.js';
import type { Site } from './schema.js';
import { SiteFile } from './site-file.js';

/** A value from outside the file. It is added to a list, and replaces anything else. */
export interface Override {
  /** What to blame if it is wrong, such as `--port`. */
  readonly origin: string;
  readonly path: KeyPath;
  readonly value: unknown;
  readonly joinsList?: boolean;
}

type Section = Record<PropertyKey, unknown>;

/** Reads and checks a site file. A fault is an `InputError` that gives the line. */
export function readSite(path: string, environment: NodeJS.ProcessEnv = process.env): Promise<Site> {
  return loadSite(path, () => [], environment);
}

/** `overridesOf` is given the names of the file's sources. */
export async function loadSite(
  path: string | undefined,
  overridesOf: (sourceNames: readonly unknown[]) => readonly Override[],
  environment: NodeJS.ProcessEnv = process.env,
): Promise<Site> {
  const file = path === undefined ? undefined : await SiteFile.read(path, environment);
  const values = file?.values ?? {};
  const overrides = overridesOf([values.sources].flat().map((source) => (source as Section | undefined)?.name));
  const place = (override: Override): { origin: string; path: KeyPath | undefined } => ({
    origin: override.origin,
    path: apply(values, override),
  });
  const placed = [...overrides.map(place), ...secretsFor(values, environment).map(place)];
  if (!file && !values.sources) {
    throw new InputError('name a site file or a source, as in: lapwing watch --thermal rtsp://camera/stream');
  }
  return checkSite(values, (at) => {
    const flag = placed.findLast(({ path }) => path?.every((key, depth) => key === at[depth]));
    return flag?.origin ?? file?.placeOf(at) ?? nameOf(at);
  });
}

/** Where the file has something of the wrong kind, that is left for the check to find. */
function apply(values: Section, { path, value, joinsList }: Override): KeyPath | undefined {
  const section = holderOf(values, path);
  const key = path.at(-1)!;
  if (!section) return undefined;
  section[key] = joinsList ? (section[key] ?? []) : value;
  if (!joinsList) return path;
  return Array.isArray(section[key]) ? [...path, section[key].push(value) - 1] : undefined;
}

function holderOf(values: Section, path: KeyPath): Section | undefined {
  return path.slice(0, -1).reduce<Section | undefined>((outer, key) => outer && sectionOf(outer, key), values);
}

function sectionOf(outer: Section, key: PropertyKey): Section | undefined {
  outer[key] ??= {};
  return typeof outer[key] === 'object' ? (outer[key] as Section) : undefined;
}

/** For each place where the file and flags give none. */
function secretsFor(values: Section, environment: NodeJS.ProcessEnv): Override[] {
  const outputs = sectionOf(values, 'outputs');
  const each = (list: string, key: string): PropertyKey[][] =>
    Array.isArray(outputs?.[list]) ? outputs[list].map((_, place) => ['outputs', list, place, key]) : [];
  const places = {
    LAPWING_PASSWORD: [['http', 'password']],
    LAPWING_TOKEN: [['http', 'token']],
    LAPWING_WEBHOOK_SECRET: each('webhooks', 'secret'),
    LAPWING_MQTT_PASSWORD: each('mqtt', 'password'),
  };
  return Object.entries(places)
    .flatMap(([origin, paths]) => paths.map((path) => ({ origin, path, value: environment[origin] })))
    .filter(({ path, value }) => value && holderOf(values, path)?.[path.at(-1)!] === undefined);
}
