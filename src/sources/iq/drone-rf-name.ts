import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** DroneRF names a file `<code><L|H>_<segment>`: L and H are the halves of 2400 to 2480 MHz. */
export interface DroneRfName {
  readonly code: string;
  readonly half: 'L' | 'H';
  readonly segment: number;
}

export function parseDroneRfName(path: string): DroneRfName | undefined {
  const [, code, half, segment] = /^([01]{5})([LH])_(\d+)\.(csv|sigmf-meta)$/i.exec(basename(path)) ?? [];
  return code ? { code, half: half!.toUpperCase() as 'L' | 'H', segment: Number(segment) } : undefined;
}

/** The file and the other half of its pair, if that lies beside it. The lower half comes first. */
export function halvesOf(path: string): string[] {
  const half = parseDroneRfName(path)?.half;
  if (!half) return [path];
  const partner = join(dirname(path), basename(path).replace(/[LH]/i, half === 'L' ? 'H' : 'L'));
  if (!existsSync(partner)) return [path];
  return half === 'L' ? [path, partner] : [partner, path];
}
