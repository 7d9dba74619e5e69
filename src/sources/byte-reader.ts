/** The stream ended before the bytes that were asked for. */
export class EndOfStream extends Error {}

/** Takes exact numbers of bytes from a stream of chunks, holding one chunk at a time. */
export class ByteReader {
  private chunk: Uint8Array = new Uint8Array();
  private offset = 0;

  constructor(private readonly chunks: AsyncIterator<Uint8Array> | Iterator<Uint8Array>) {}

  async byte(): Promise<number> {
    while (this.offset === this.chunk.length) if (!(await this.nextChunk())) throw new EndOfStream();
    return this.chunk[this.offset++]!;
  }

  async fill(target: Uint8Array): Promise<void> {
    if ((await this.fillSome(target)) < target.length) throw new EndOfStream();
  }

  /** Gives the count of bytes filled, which falls short only at the end of the stream. */
  async fillSome(target: Uint8Array): Promise<number> {
    let filled = 0;
    while (filled < target.length && (this.offset < this.chunk.length || (await this.nextChunk()))) {
      const part = this.chunk.subarray(this.offset, this.offset + target.length - filled);
      target.set(part, filled);
      filled += part.length;
      this.offset += part.length;
    }
    return filled;
  }

  async bytes(count: number): Promise<Buffer> {
    const bytes = Buffer.alloc(count);
    await this.fill(bytes);
    return bytes;
  }

  private async nextChunk(): Promise<boolean> {
    const next = await this.chunks.next();
    if (next.done) return false;
    this.chunk = next.value;
    this.offset = 0;
    return true;
  }
}
