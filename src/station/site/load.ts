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
  readonly path: readonly string[];
  readonly value: unknown;
  readonly joinsList?: boolean;
}

type Section = Record<string, unknown>;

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
  const placed = overrides.map((override) => ({ origin: override.origin, path: apply(values, override) }));
  fillSecrets(values, environment);
  if (!file && !values.sources) {
    throw new InputError('name a site file or a source, as in: lapwing watch --thermal rtsp://camera/stream');
  }
  return checkSite(values, (at) => {
    const flag = placed.find(({ path }) => path?.every((key, depth) => key === at[depth]));
    return flag?.origin ?? file?.placeOf(at) ?? nameOf(at);
  });
}

/** Where the file has something of the wrong kind, that is left for the check to find. */
function apply(values: Section, { path, value, joinsList }: Override): KeyPath | undefined {
  const section = path.slice(0, -1).reduce<Section | undefined>((outer, key) => outer && sectionOf(outer, key), values);
  const key = path.at(-1)!;
  if (!section) return undefined;
  section[key] = joinsList ? (section[key] ?? []) : value;
  if (!joinsList) return path;
  return Array.isArray(section[key]) ? [...path, section[key].push(value) - 1] : undefined;
}

function sectionOf(outer: Section, key: string): Section | undefined {
  outer[key] ??= {};
  return typeof outer[key] === 'object' ? (outer[key] as Section) : undefined;
}

function fillSecrets(values: Section, environment: NodeJS.ProcessEnv): void {
  const outputs = sectionOf(values, 'outputs');
  const fill = (sections: unknown, key: string, variable: string): void => {
    for (const section of [sections].flat()) {
      if (section && typeof section === 'object' && environment[variable])
        (section as Section)[key] ??= environment[variable];
    }
  };
  fill(sectionOf(values, 'http'), 'password', 'LAPWING_PASSWORD');
  fill(sectionOf(values, 'http'), 'token', 'LAPWING_TOKEN');
  fill(outputs?.webhooks, 'secret', 'LAPWING_WEBHOOK_SECRET');
  fill(outputs?.mqtt, 'password', 'LAPWING_MQTT_PASSWORD');
}
