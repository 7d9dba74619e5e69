// Folders of DroneRF and DroneRFa recordings, whose file names are their labels.
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { DRONE_RF_CENTRES_HZ } from '../../sources/iq/drone-rf.js';
import { parseDroneRfName } from '../../sources/iq/drone-rf-name.js';
import { foldersUnder, isFolder, namesIn } from './label-files.js';
import { type DatasetOptions, selectPart } from './select-part.js';

export const DRONE_RF_CODES = [
  '00000',
  '10000',
  '10001',
  '10010',
  '10011',
  '10100',
  '10101',
  '10110',
  '10111',
  '11000',
] as const;

/** After the first digit of a code, two give the type and two the mode. */
export const RADIO_TASKS = {
  presence: ['background', 'drone'],
  type: ['background', 'Bebop', 'AR', 'Phantom'],
  mode: ['connected', 'hovering', 'flying', 'video'],
  code: DRONE_RF_CODES,
} as const;
export type RadioTask = keyof typeof RADIO_TASKS;

export interface LabelledRadio {
  /** Such as `10010_7` or `T0001_D00_S0000`. */
  readonly name: string;
  /** The class as its dataset spells it. */
  readonly code: string;
  readonly files: readonly { readonly path: string; readonly centreHz: number | undefined }[];
  /** Background has no mode, and DroneRFa's drones are other ones than DroneRF's. */
  readonly labels: Readonly<Partial<Record<RadioTask, string>>>;
  readonly split: 'train' | 'test';
}

type Unsplit = Omit<LabelledRadio, 'split'>;

const DEPTH = 3;
const TEST_SHARE = 0.3;
const DRONE_RFA_NAME = /^((T[01]{4,5})(?:_D[01]+)?_S[01]+)\.mat$/i;

function radioFilesUnder(folder: string): string[] {
  const paths = foldersUnder(folder, DEPTH).flatMap((inner) => namesIn(inner).map((name) => join(inner, name)));
  return paths.filter((path) => parseDroneRfName(path) || DRONE_RFA_NAME.test(basename(path)));
}

export function holdsRadio(path: string): boolean {
  return isFolder(path) && radioFilesUnder(path).length > 0;
}

/** Neighbouring segments are alike, so the test split is the last 30% of each code's recordings, not a random draw. */
export function loadRadio(folder: string, options: DatasetOptions = {}): LabelledRadio[] {
  const paths = isFolder(folder) ? radioFilesUnder(folder) : [];
  if (paths.length === 0) {
    throw new InputError(
      `${folder}: found no DroneRF files (such as 10000L_0.csv) or DroneRFa files (T0000_D00_S0000.mat)`,
    );
  }
  const order = new Intl.Collator('en', { numeric: true }).compare;
  const all = [...droneRfPairs(paths), ...paths.flatMap(droneRfaRecording)].sort((a, b) => order(a.name, b.name));
  const recordings = all.map((recording): LabelledRadio => {
    const alike = all.filter(({ code }) => code === recording.code);
    const isTest = alike.indexOf(recording) >= alike.length - Math.round(TEST_SHARE * alike.length);
    return { ...recording, split: isTest ? 'test' : 'train' };
  });
  return selectPart(recordings, folder, options);
}

function droneRfaRecording(path: string): Unsplit[] {
  const [, name, code] = DRONE_RFA_NAME.exec(basename(path).toUpperCase()) ?? [];
  if (!name || !code) return [];
  const labels = { presence: code === 'T0000' ? 'background' : 'drone' };
  return [{ name, code, files: [{ path: resolve(path), centreHz: undefined }], labels }];
}

/** As published, the halves of a pair may lie in different folders. */
function droneRfPairs(paths: readonly string[]): Unsplit[] {
  const pairs = new Map<string, { code: string; L: string[]; H: string[] }>();
  for (const path of paths) {
    const parsed = parseDroneRfName(path);
    if (!parsed) continue;
    const name = `${parsed.code}_${parsed.segment}`;
    if (!pairs.has(name)) pairs.set(name, { code: parsed.code, L: [], H: [] });
    pairs.get(name)![parsed.half].push(path);
  }
  return [...pairs].map(([name, pair]) => {
    const found = [...pair.L, ...pair.H][0]!;
    const files = (['L', 'H'] as const).map((half) => {
      const asCsv = pair[half].filter((path) => /\.csv$/i.test(path));
      const [path, twin] = asCsv.length > 0 ? asCsv : pair[half];
      if (path === undefined) throw new InputError(`${found}: the ${half} half of this pair is missing`);
      if (twin !== undefined) throw new InputError(`${path}: ${twin} has the same name; keep one of them`);
      return { path: resolve(path), centreHz: DRONE_RF_CENTRES_HZ[half] };
    });
    return { name, code: pair.code, files, labels: labelsOf(pair.code, found) };
  });
}

function labelsOf(code: string, path: string): LabelledRadio['labels'] {
  if (!DRONE_RF_CODES.some((known) => known === code)) throw new InputError(`${path}: DroneRF has no code ${code}`);
  if (code === '00000') return { presence: 'background', type: 'background', code };
  const [type, mode] = [Number.parseInt(code.slice(1, 3), 2), Number.parseInt(code.slice(3), 2)];
  return { presence: 'drone', type: RADIO_TASKS.type[type + 1], mode: RADIO_TASKS.mode[mode], code };
}
