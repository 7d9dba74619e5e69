// What the site's JSON Schema expects at each place: its types, and the keys that belong there.
import type { z } from 'zod';
import { siteJsonSchema } from './schema.js';

export type KeyPath = readonly PropertyKey[];
type Shape = z.core.JSONSchema.JSONSchema;

let root: Shape | undefined;

/** More than one where there is a choice, and none where nothing belongs. */
function shapesAt(path: KeyPath): Shape[] {
  root ??= siteJsonSchema();
  return path.reduce<Shape[]>((shapes, key) => shapes.flatMap((shape) => within(shape, key)), [root]);
}

function within({ items, properties, additionalProperties }: Shape, key: PropertyKey): Shape[] {
  const named = properties && Object.hasOwn(properties, key) ? properties[String(key)] : additionalProperties;
  const inner = typeof key !== 'number' ? named : Array.isArray(items) ? items[key] : items;
  return typeof inner === 'object' ? (inner.anyOf ?? [inner]) : [];
}

export function typesAt(path: KeyPath): string[] {
  return shapesAt(path).flatMap(({ type }) => type ?? []);
}

export function choicesAt(path: KeyPath): string[] {
  return shapesAt(path).flatMap((shape) => shape.enum?.map(String) ?? []);
}

export function keysAt(path: KeyPath): string[] {
  return shapesAt(path).flatMap(({ properties = {}, propertyNames }) =>
    typeof propertyNames === 'object' && propertyNames.enum ? propertyNames.enum.map(String) : Object.keys(properties),
  );
}

/** The places that take this key, nearest the top first. */
export function placesOf(key: string): KeyPath[] {
  const places: KeyPath[] = [[]];
  for (const place of places) {
    for (const inner of typesAt(place).includes('array') ? [0] : keysAt(place)) places.push([...place, inner]);
  }
  return places.filter((place) => place.at(-1) === key).map((place) => place.slice(0, -1));
}
