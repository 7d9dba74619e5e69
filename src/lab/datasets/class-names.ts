import { InputError } from '../../core/errors.js';
import { CAMERA_CLASSES, type CameraClass } from '../../core/evidence.js';

/** A dataset's own class names, and what each stands for. Boxes of an `ignore` class become background. */
export type ClassNames = Readonly<Record<string, CameraClass | 'ignore'>>;

const SYNONYMS: Readonly<Record<CameraClass, readonly string[]>> = {
  drone: ['drone', 'uav', 'uas', 'quadcopter', 'quadrotor', 'multirotor', 'multicopter', 'hexacopter'],
  bird: ['bird'],
  airplane: ['airplane', 'aeroplane', 'plane', 'airliner'],
  helicopter: ['helicopter', 'heli'],
};

/** `where` is the file, and perhaps the line, that uses the name. */
export function classOf(name: string, classes: ClassNames | undefined, where: string): CameraClass | 'ignore' {
  const key = name.trim().toLowerCase();
  const given = Object.entries(classes ?? {}).find(([from]) => from.toLowerCase() === key)?.[1];
  const found =
    given ??
    CAMERA_CLASSES.find((known) => SYNONYMS[known].includes(key.replace(/s$/, '')) || SYNONYMS[known].includes(key));
  if (found) return found;
  throw new InputError(
    `${where}: unknown class ${JSON.stringify(name)}; say what it is with --classes ${JSON.stringify(`${name}=drone`)} (or bird, airplane, helicopter, ignore)`,
  );
}
