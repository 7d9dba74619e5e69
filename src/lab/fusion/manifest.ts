// A user's own synchronised recordings, and when a drone was there.
import { dirname } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { SENSORS } from '../../core/evidence.js';
import type { Offsets, Scene } from '../../pipeline/scene-files.js';
import type { RecordingSettings } from '../../pipeline/types.js';
import { checked, findPath, numberField, readYaml } from '../datasets/label-files.js';
import type { Span } from './score-timelines.js';

export interface ListedScene {
  readonly name: string;
  readonly scenario: string;
  readonly files: Scene;
  readonly settings: Offsets & Pick<RecordingSettings, 'iq'>;
  readonly flights: readonly Span[];
}

const file = z.strictObject({ file: z.string().min(1), offset: numberField.optional() });
const radioFile = file.extend({
  format: z.string().optional(),
  rate: numberField.optional(),
  frequency: numberField.optional(),
});
const orPath = <Entry extends z.ZodType>(entry: Entry): z.ZodType<z.infer<Entry> | undefined> =>
  z.preprocess((given) => (typeof given === 'string' ? { file: given } : given), entry.optional());
const label = z.union([z.string(), z.number()], 'expected a name').transform(String).nullish();

const manifestSchema = z.strictObject({
  scenes: z
    .array(
      z
        .strictObject({
          name: label,
          scenario: label,
          thermal: orPath(file),
          visible: orPath(file),
          audio: orPath(file),
          rf: orPath(radioFile),
          flights: z
            .array(
              z.tuple([numberField, numberField]).refine(([start, end]) => end >= start, 'it ends before it starts'),
              'list each flight as [start, end] in seconds, or write [] for none',
            )
            .refine(
              (flights) => flights.every(([start], at) => at === 0 || start > flights[at - 1]![1]),
              'flights must be in order; join those that overlap',
            ),
        })
        .refine((scene) => SENSORS.some((sensor) => scene[sensor]), `name a file for one of ${SENSORS.join(', ')}`),
    )
    .min(1),
});

export function readManifest(path: string): ListedScene[] {
  return checked(manifestSchema, readYaml(path), path).scenes.map((scene, index) => {
    const files = SENSORS.flatMap((sensor) => {
      const given = scene[sensor]?.file;
      if (given === undefined) return [];
      const found = findPath(given, [dirname(path)]);
      if (!found) throw new InputError(`${path}: scenes.${index}.${sensor}: ${given}: no such file`);
      return [[sensor, found]];
    });
    const offsets = SENSORS.map((sensor) => [`${sensor}OffsetSeconds`, scene[sensor]?.offset]);
    const iq = { format: scene.rf?.format, rateHz: scene.rf?.rate, centreHz: scene.rf?.frequency };
    return {
      name: scene.name ?? `scene ${index + 1}`,
      scenario: scene.scenario ?? (scene.flights.length > 0 ? 'With a drone' : 'No drone'),
      files: Object.fromEntries(files),
      settings: { ...Object.fromEntries(offsets), iq },
      flights: scene.flights.map(([startSeconds, endSeconds]) => ({ startSeconds, endSeconds })),
    };
  });
}
