/** Lets one detector on a thread work at a time: they share models, and a model has one set of buffers. */
export class Turns {
  private last: Promise<void> = Promise.resolve();

  /** Each item's turn lasts until the next is asked for. */
  async *share<T>(items: AsyncIterable<T>): AsyncGenerator<T, void> {
    for await (const item of items) {
      const before = this.last;
      let end!: () => void;
      this.last = new Promise((resolve) => (end = resolve));
      await before;
      try {
        yield item;
      } finally {
        end();
      }
    }
  }
}
