import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, extname, join, posix } from 'node:path';
import { InputError } from '../../core/errors.js';
import { sum } from '../../core/numbers.js';
import { inspect } from '../files.js';
import { sampleBytes, sampleTypeNamed } from './sample-types.js';
import { layOutCaptures } from './sigmf-captures.js';
import { readMetadata, type SigmfMetadata } from './sigmf-metadata.js';
import { type IqOptions, type IqSource, requireRate } from './source.js';
import { type ByteRange, chunksOfFile } from './stored-samples.js';
import { indexTar } from './tar-index.js';

interface DataFile extends ByteRange {
  readonly path: string;
  readonly inArchive: boolean;
}

export async function openSigmf(metaPath: string, options: IqOptions): Promise<IqSource> {
  await inspect(metaPath);
  const metaStats = await stat(metaPath);
  if (!metaStats.isFile()) throw new InputError(`${metaPath}: SigMF metadata must be a file, not a pipe or a folder`);
  const metadata = await readMetadata(metaPath, { startByte: 0, byteCount: metaStats.size });
  const path = join(dirname(metaPath), dataNameOf(metaPath, basename(metaPath), metadata));
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) throw missingData(metaPath, basename(path), metadata);
  await inspect(path);
  return openDataset(metaPath, metadata, { path, startByte: 0, byteCount: stats.size, inArchive: false }, options);
}

export async function openSigmfArchive(path: string, options: IqOptions): Promise<IqSource> {
  const files = await indexTar(path, (await stat(path)).size);
  // macOS adds a `._` twin of each file.
  const names = [...files.keys()].filter((name) => name.endsWith('.sigmf-meta') && !/(^|\/)\._/.test(name));
  if (names.length === 0) throw new InputError(`${path}: the archive holds no .sigmf-meta file`);
  if (names.length > 1) throw new InputError(`${path}: the archive holds ${names.length} recordings; unpack it first`);
  const metadata = await readMetadata(path, files.get(names[0]!)!);
  const metaName = posix.basename(names[0]!);
  const dataName = dataNameOf(path, metaName, metadata);
  const range = files.get(names[0]!.slice(0, -metaName.length) + dataName);
  if (!range) throw missingData(path, dataName, metadata);
  return openDataset(path, metadata, { path, ...range, inArchive: true }, options);
}

function dataNameOf(path: string, metaName: string, { global }: SigmfMetadata): string {
  const name = global['core:dataset'];
  if (name === undefined) return `${basename(metaName, extname(metaName))}.sigmf-data`;
  if (/[/\\:\p{Cc}]|^\.{0,2}$/u.test(name)) {
    throw new InputError(`${path}: core:dataset must be the plain name of a file in the same folder`);
  }
  return name;
}

function missingData(path: string, dataName: string, { global }: SigmfMetadata): InputError {
  const note = global['core:metadata_only'] ? ' (it is marked core:metadata_only)' : '';
  return new InputError(`${path}: its data file ${dataName} is missing${note}`);
}

async function openDataset(name: string, given: SigmfMetadata, data: DataFile, options: IqOptions): Promise<IqSource> {
  const { global } = given;
  const typeName = global['core:datatype'] ?? options.format;
  if (typeName === undefined) throw new InputError(`${name}: it has no core:datatype; give one with --rf-format`);
  const typeOrigin = global['core:datatype'] === undefined ? '--rf-format' : 'core:datatype';
  const type = sampleTypeNamed(typeName, `${name}: ${typeOrigin}`);
  const rateHz = requireRate(name, global['core:sample_rate'] ?? options.rateHz);
  const channels = global['core:num_channels'] ?? 1;
  const layout = { name, type, typeOrigin, channels, rateHz };
  const captures = layOutCaptures(given, { ...data, ...layout, centreHz: options.centreHz });
  if (global['core:sha512'] !== undefined && global['core:sha512'].toLowerCase() !== (await sha512Of(data))) {
    throw new InputError(`${name}: the samples fail the core:sha512 checksum; they are damaged or were changed`);
  }
  const listed = given.captures.length > 0 ? given.captures : [{ 'core:sample_start': global['core:offset'] ?? 0 }];
  return {
    kind: 'SigMF',
    rateHz,
    channels,
    isReal: !type.isComplex,
    sampleCount: sum(captures.map(({ byteCount }) => byteCount)) / sampleBytes(type) / channels,
    metadata: {
      ...given,
      global: { 'core:version': '1.2.0', ...global, 'core:datatype': typeName, 'core:sample_rate': rateHz },
      captures: listed.map((capture) => ({ 'core:frequency': options.centreHz, ...capture })),
    },
    dataPath: data.inArchive ? undefined : data.path,
    [Symbol.asyncIterator]: () => chunksOfFile(data.path, { ...layout, captures }),
  };
}

async function sha512Of({ path, startByte, byteCount }: DataFile): Promise<string> {
  const hash = createHash('sha512');
  const range = { start: startByte, end: startByte + byteCount - 1, highWaterMark: 2 ** 20 };
  for await (const piece of createReadStream(path, range)) hash.update(piece);
  return hash.digest('hex');
}
