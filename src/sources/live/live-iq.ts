// A live radio's samples: from rtl_tcp or a pipe through a pump, or from a recording at its real speed.
import { stat } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { InputError } from '../../core/errors.js';
import type { IqChunk } from '../../core/iq.js';
import { openIq } from '../iq/open.js';
import { sampleBytes, sampleTypeNamed } from '../iq/sample-types.js';
import { CHUNK_SAMPLES, requireRate } from '../iq/source.js';
import { chunksOfFile, chunksOfStream, type StoredSamples } from '../iq/stored-samples.js';
import { labelOf, type Origin } from './origin.js';
import { LATE_SECONDS, type Pace } from './pace.js';
import type { PumpMessage, PumpOrder } from './pump.js';

export interface RadioWishes {
  readonly rfFormat?: string | undefined;
  readonly rateHz?: number | undefined;
  readonly frequencyHz?: number | undefined;
  readonly gainDb?: number | undefined;
  readonly loop?: boolean | undefined;
  /** Of an array. A pipe or a headerless file carries them sample by sample in turn. */
  readonly channelCount: number;
}

const PUMP_URL = new URL('../../../dist/sources/live/pump.js', import.meta.url);
/** The most that such dongles give without losing samples. */
const RTL_TCP_RATE_HZ = 2.4e6;
const MOST_RING_BYTES = 2 ** 30;
const RATE_WINDOW_SECONDS = 3;
const LEAST_RATE_SHARE = 0.5;

export class LiveIq {
  /** Samples are coming, but far fewer than the rate says. */
  shortfall: string | undefined;

  constructor(
    private readonly origin: Origin,
    private readonly wishes: RadioWishes,
    private readonly pace: Pace,
    private readonly signal: AbortSignal,
  ) {}

  /** Those that the pace admits. It throws unless a recording has come to its end. */
  chunks(): AsyncGenerator<IqChunk, void> {
    return this.origin.kind === 'file' ? this.played(this.origin.path) : this.pumped();
  }

  private async *played(path: string): AsyncGenerator<IqChunk, void> {
    const { rfFormat: format, rateHz, frequencyHz: centreHz, loop, channelCount } = this.wishes;
    const recording = await openIq(path, { format, rateHz, centreHz });
    const isHeaderless = recording.kind === 'headerless I/Q';
    const stored = isHeaderless ? this.headerless((await stat(path)).size) : undefined;
    if (!stored && recording.channels < channelCount) {
      throw new InputError(`${path}: has ${recording.channels} of the ${channelCount} channels that its antennas need`);
    }
    this.pace.supply = 'recording';
    let [endSeconds, isAdmitted, wasAdmitted] = [0, true, true];
    do {
      const startSeconds = endSeconds;
      for await (const chunk of stored ? chunksOfFile(path, stored) : recording) {
        this.signal.throwIfAborted();
        const timeSeconds = startSeconds + chunk.timeSeconds;
        if (chunk.channel === 0) {
          endSeconds = timeSeconds + chunk.samples.length / 2 / chunk.rateHz;
          [wasAdmitted, isAdmitted] = [isAdmitted, await this.pace.admit(endSeconds)];
        }
        if (isAdmitted) yield { ...chunk, timeSeconds, continues: chunk.continues && wasAdmitted };
      }
    } while (loop && endSeconds > 0);
  }

  private async *pumped(): AsyncGenerator<IqChunk, void> {
    const stored = this.headerless(Infinity);
    const place = { timeSeconds: 0, continues: false };
    // A block makes one chunk for each channel, so `place` is always that of the chunk in hand.
    for await (const chunk of chunksOfStream(this.blocks(stored, place), stored)) yield { ...chunk, ...place };
  }

  private headerless(byteCount: number): StoredSamples {
    const { rfFormat, frequencyHz: centreHz, channelCount: channels } = this.wishes;
    const [name, isRtlTcp] = [labelOf(this.origin), this.origin.kind === 'rtl_tcp'];
    const format = isRtlTcp ? 'cu8' : rfFormat;
    if (!format) throw new InputError(`${name}: give its sample type with --rf-format or rfFormat, such as ci8`);
    if (isRtlTcp && channels > 1) throw new InputError(`${name}: rtl_tcp has one channel, and an array needs more`);
    const rateHz = requireRate(name, this.wishes.rateHz ?? (isRtlTcp ? RTL_TCP_RATE_HZ : undefined));
    const captures = [{ startByte: 0, byteCount, timeSeconds: 0, centreHz, continues: false }];
    return { name, type: sampleTypeNamed(format, name), typeOrigin: 'the sample type', channels, rateHz, captures };
  }

  private async *blocks(
    { type, rateHz }: StoredSamples,
    place: { timeSeconds: number; continues: boolean },
  ): AsyncGenerator<Uint8Array, never> {
    const { origin, wishes, pace, signal } = this;
    const rowBytes = sampleBytes(type) * wishes.channelCount;
    const [bytesPerSecond, blockBytes] = [
      rateHz * rowBytes,
      Math.floor(CHUNK_SAMPLES / wishes.channelCount) * rowBytes,
    ];
    const ringBytes = blockBytes * (Math.ceil((1.5 * LATE_SECONDS.samples * bytesPerSecond) / blockBytes) + 2);
    if (ringBytes > MOST_RING_BYTES)
      throw new InputError(`${labelOf(origin)}: ${rateHz / 1e6} MS/s is too fast to read live`);
    const ring = new Uint8Array(new SharedArrayBuffer(ringBytes));
    const written = new BigInt64Array(new SharedArrayBuffer(8));
    const tuning = { rateHz, centreHz: wishes.frequencyHz, gainDb: wishes.gainDb };
    const workerData: PumpOrder = { origin, tuning, bytesPerSecond, blockBytes, ring, written };
    const pump = new Worker(PUMP_URL, { workerData, execArgv: [], trackUnmanagedFds: false });
    let ending: string | undefined;
    let wake = (): void => {};
    const hear = (message: PumpMessage): void => {
      ending ??= message;
      wake();
    };
    const abort = (): void => wake();
    pump.on('message', hear).on('error', ({ message }) => hear(message));
    signal.addEventListener('abort', abort);
    const checkRate = this.rateCheck(rateHz, bytesPerSecond);
    try {
      for (let position = 0, wasAdmitted = false; ; ) {
        signal.throwIfAborted();
        const count = Number(Atomics.load(written, 0));
        const end = position + blockBytes;
        if (count < end) {
          if (ending) throw new InputError(`${labelOf(origin)}: ${ending}`);
          await new Promise<void>((resolve) => (wake = resolve));
          continue;
        }
        checkRate(count);
        const isAdmitted = await pace.admit(end / bytesPerSecond, (count - end) / bytesPerSecond);
        Object.assign(place, { timeSeconds: position / bytesPerSecond, continues: wasAdmitted });
        if (isAdmitted) {
          yield ring.subarray(position % ringBytes, (position % ringBytes) + blockBytes);
          // With a backlog nothing else here would let the thread's other work in.
          await new Promise(setImmediate);
        }
        [position, wasAdmitted] = [end, isAdmitted];
      }
    } finally {
      signal.removeEventListener('abort', abort);
      await pump.terminate();
    }
  }

  private rateCheck(rateHz: number, bytesPerSecond: number): (byteCount: number) => void {
    let start = { seconds: -Infinity, byteCount: 0 };
    let lastSeconds = -Infinity;
    return (byteCount): void => {
      const seconds = performance.now() / 1000;
      const span = seconds - start.seconds;
      // A stall is a fault of its own.
      const hasStalled = seconds - lastSeconds > RATE_WINDOW_SECONDS;
      lastSeconds = seconds;
      if (span < RATE_WINDOW_SECONDS) return;
      const share = (byteCount - start.byteCount) / bytesPerSecond / span;
      const words = `samples come at under half of the ${rateHz / 1e6} MS/s that was set; check the rate and the sample type`;
      if (!hasStalled) this.shortfall = share < LEAST_RATE_SHARE ? words : undefined;
      start = { seconds, byteCount };
    };
  }
}
