import type { Command } from 'commander';
import { InputError } from '../core/errors.js';
import type { Examination } from '../station/sensing/examine.js';
import { interruptibly } from './interruption.js';
import { addSiteFlags, type SiteFlags, siteOf } from './site-flags.js';

export function registerDoctor(program: Command): void {
  addSiteFlags(program.command('doctor').description('try each source of a site, and say what is wrong')).action(
    doctor,
  );
}

async function doctor(path: string | undefined, flags: SiteFlags): Promise<void> {
  const { sources, models, sensitivity } = await siteOf(path, flags);
  if (sources.length === 0) throw new InputError('this site has no source of its own to try');
  const { examine } = await import('../station/sensing/examine.js');
  const found = await interruptibly((signal) => examine(sources, { modelPath: models, sensitivity }, signal));
  const width = Math.max(...found.map(({ name }) => name.length));
  for (const one of found)
    console.log(`${one.problem ? 'FAULT' : 'ok   '}  ${one.name.padEnd(width)}  ${wordsFor(one)}`);
  const faultCount = found.filter(({ problem }) => problem).length;
  if (faultCount > 0) throw new InputError(`${faultCount} of ${found.length} sources cannot detect a drone`);
}

function wordsFor({ problem, sensor, width, height, readsPerSecond, droppedShare }: Examination): string {
  if (problem) return problem;
  const rate = readsPerSecond === undefined ? '' : ` at ${Math.round(readsPerSecond)} frames a second`;
  const what = width ? `${width}x${height}${rate}` : sensor === 'audio' ? 'sound is coming' : 'samples are coming';
  return droppedShare > 0 ? `${what}, but this machine dropped ${Math.ceil(100 * droppedShare)}% of it` : what;
}
