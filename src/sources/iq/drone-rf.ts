import { InputError } from '../../core/errors.js';
import type { IqChunk } from '../../core/iq.js';
import { csvValues } from './csv-values.js';
import { halvesOf, parseDroneRfName } from './drone-rf-name.js';
import { refuseNonNumbers } from './sample-types.js';
import { describeSamples } from './sigmf-fields.js';
import { CHUNK_SAMPLES, type IqOptions, type IqSource, requireRate } from './source.js';

export const DRONE_RF_RATE_HZ = 40e6;
export const DRONE_RF_CENTRES_HZ = { L: 2420e6, H: 2460e6 } as const;
/** The values are those of a 16-bit converter. */
export const DRONE_RF_FULL_SCALE = 2 ** 15;

type Tuning = Pick<IqChunk, 'rateHz' | 'centreHz' | 'channel'>;

/** A pair is one recording of two channels. Other CSV files of samples are read too, once their rate is given. */
export function openDroneRf(path: string, hasDroneRfText: boolean, options: IqOptions): IqSource {
  const isDroneRf = hasDroneRfText || parseDroneRfName(path) !== undefined;
  const rateHz = requireRate(path, options.rateHz ?? (isDroneRf ? DRONE_RF_RATE_HZ : undefined));
  const isReal = options.csvReading === 'real';
  const files = halvesOf(path).map((file, channel) => {
    const half = parseDroneRfName(file)?.half;
    return { file, tuning: { rateHz, channel, centreHz: half ? DRONE_RF_CENTRES_HZ[half] : options.centreHz } };
  });
  const centreHz = files.length === 1 ? files[0]!.tuning.centreHz : undefined;
  return {
    kind: 'DroneRF CSV',
    rateHz,
    channels: files.length,
    isReal,
    sampleCount: undefined,
    metadata: describeSamples(isReal ? 'ri16_le' : 'ci16_le', rateHz, centreHz, files.length),
    dataPath: undefined,
    [Symbol.asyncIterator]: () => inTurn(files.map(({ file, tuning }) => chunksOfCsv(file, tuning, isReal))),
  };
}

/** The halves of a pair may differ in length. */
async function* inTurn(channels: AsyncGenerator<IqChunk>[]): AsyncGenerator<IqChunk> {
  const unfinished = new Set(channels);
  try {
    while (unfinished.size > 0) {
      for (const channel of unfinished) {
        const { done, value } = await channel.next();
        if (done) unfinished.delete(channel);
        else yield value;
      }
    }
  } finally {
    for (const channel of unfinished) await channel.return(undefined);
  }
}

async function* chunksOfCsv(path: string, tuning: Tuning, isReal: boolean): AsyncGenerator<IqChunk> {
  const buffer = new Float32Array(2 * CHUNK_SAMPLES);
  const stride = isReal ? 2 : 1;
  let [filled, firstSample] = [0, 0];
  const take = (): IqChunk => {
    const samples = buffer.subarray(0, filled);
    refuseNonNumbers(path, samples, (at) => firstSample + (at >> 1));
    const timeSeconds = firstSample / tuning.rateHz;
    const chunk = { ...tuning, timeSeconds, firstSample, continues: firstSample > 0, samples };
    firstSample += filled / 2;
    filled = 0;
    return chunk;
  };
  for await (const values of csvValues(path)) {
    for (let used = 0; used < values.length; ) {
      const part = values.subarray(used, used + (buffer.length - filled) / stride);
      scaleInto(buffer.subarray(filled), part, stride);
      used += part.length;
      filled += part.length * stride;
      if (filled < buffer.length) continue;
      yield take();
      if (isReal) buffer.fill(0);
    }
  }
  if (filled % 2 === 1) throw new InputError(`${path}: the last sample is cut off: it has an I value and no Q`);
  if (filled > 0) yield take();
  if (firstSample === 0) throw new InputError(`${path}: it holds no samples`);
}

function scaleInto(target: Float32Array, values: Float32Array, stride: number): void {
  for (let at = 0; at < values.length; at++) target[at * stride] = values[at]! * (1 / DRONE_RF_FULL_SCALE);
}
