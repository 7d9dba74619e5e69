import { stat } from 'node:fs/promises';
import { InputError } from '../../core/errors.js';
import { inspect } from '../files.js';
import { containerOf, metadataBeside } from './recognise.js';
import type { IqOptions, IqSource } from './source.js';

/** Opens a radio recording of any kind that Lapwing reads. `-` is standard input. */
export async function openIq(path: string, options: IqOptions = {}): Promise<IqSource> {
  const headerless = async (fileBytes?: number): Promise<IqSource> =>
    (await import('./headerless.js')).openHeaderless(path, fileBytes, options);
  if (path === '-') return headerless();
  if ((await inspect(path)) === 'folder') throw new InputError(`${path}: it is a folder, not a radio recording`);
  const stats = await stat(path);
  if (!stats.isFile()) return headerless();
  const metaPath = metadataBeside(path);
  const container = await containerOf(path);
  if (metaPath || container === 'json' || /\.sigmf-meta$/i.test(path)) {
    return (await import('./sigmf.js')).openSigmf(metaPath ?? path, options);
  }
  if (container === 'tar') return (await import('./sigmf.js')).openSigmfArchive(path, options);
  if (container === 'wav') return (await import('./wav.js')).openIqWav(path, stats.size, options);
  if (container === 'hdf5') return (await import('./drone-rfa.js')).openDroneRfa(path);
  if (container === 'text' || container === 'drone-rf text' || /\.csv$/i.test(path)) {
    return (await import('./drone-rf.js')).openDroneRf(path, container === 'drone-rf text', options);
  }
  if (container === 'compressed' && (options.format === undefined || /\.(gz|xz|zip)$/i.test(path))) {
    throw new InputError(`${path}: it is compressed; unpack it first`);
  }
  if (options.format === undefined && /\.sigmf-data$/i.test(path)) {
    throw new InputError(`${path}: its .sigmf-meta file is missing; put it beside it, or give --rf-format and --rate`);
  }
  return headerless(stats.size);
}
