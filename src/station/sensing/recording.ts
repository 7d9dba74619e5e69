// Copies a source's tape to a scratch file, from some time back until it is cut.
import { createWriteStream, type WriteStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import type { Piece, Tape } from '../../sources/live/tape.js';
import type { Replies, TapeFormat } from './messages.js';

export interface Reel {
  readonly tape: Tape;
  unixOf(streamSeconds: number): number;
  format(): TapeFormat;
}

export const LONGEST_CLIP = { seconds: 120, bytes: 2 ** 28 };
/** A disk that is this far behind has as good as failed. */
const MOST_WAITING_BYTES = 2 ** 27;

export class Recording {
  private readonly file: WriteStream;
  private readonly written: Promise<Error | undefined>;
  private readonly fromStreamSeconds: number;
  private first: { streamSeconds: number; unixSeconds: number } | undefined;
  private lastSeconds = -Infinity;
  private byteCount = 0;

  constructor(
    private readonly reel: Reel,
    fromSeconds: number,
    path: string,
  ) {
    this.file = createWriteStream(path);
    this.written = finished(this.file).then(
      () => undefined,
      (error) => error,
    );
    this.fromStreamSeconds = fromSeconds - reel.unixOf(0);
    reel.tape.listeners.add(this.add);
    for (const piece of reel.tape.since(this.fromStreamSeconds)) this.add(piece);
  }

  /** Gives nothing if the source has sent nothing since the time that was asked for. */
  async cut(): Promise<Replies['cut']> {
    this.stop();
    const error = await this.written;
    if (error) throw error;
    if (!this.first || this.lastSeconds < this.fromStreamSeconds) return undefined;
    return { format: this.reel.format(), startSeconds: this.first.unixSeconds };
  }

  private readonly add = ({ seconds, isKey, bytes }: Piece): void => {
    const { file, reel } = this;
    if (!file.writable || !(this.first || isKey)) return;
    if (!this.first) file.write(reel.tape.header);
    this.first ??= { streamSeconds: seconds, unixSeconds: reel.unixOf(seconds) };
    file.write(bytes);
    this.lastSeconds = seconds;
    this.byteCount += bytes.length;
    const isFull = seconds - this.first.streamSeconds >= LONGEST_CLIP.seconds || this.byteCount >= LONGEST_CLIP.bytes;
    if (isFull || file.writableLength > MOST_WAITING_BYTES) this.stop();
  };

  private stop(): void {
    this.reel.tape.listeners.delete(this.add);
    this.file.end();
  }
}
