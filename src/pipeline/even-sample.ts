/** Keeps everything up to a limit, and after that every second, fourth or eighth item, from first to last. */
export class EvenSample<T> {
  items: T[] = [];
  offeredCount = 0;
  private stride = 1;

  constructor(private readonly limit: number) {}

  add(item: T): void {
    if (this.offeredCount++ % this.stride !== 0 || this.items.push(item) <= this.limit) return;
    this.items = this.items.filter((_, place) => place % 2 === 0);
    this.stride *= 2;
  }
}
