/** The latest numbers of a stream, each found by its place in the stream. */
export class Ring {
  /** The place after the last one held. */
  end = 0;
  private heldCount = 0;
  private readonly values: Float32Array;

  constructor(capacity: number) {
    this.values = new Float32Array(capacity);
  }

  get start(): number {
    return this.end - this.heldCount;
  }

  /** What it held is forgotten, unless these follow on from it. */
  write(values: Float32Array, place = this.end): void {
    const capacity = this.values.length;
    this.heldCount = Math.min(capacity, (place === this.end ? this.heldCount : 0) + values.length);
    this.end = place + values.length;
    const kept = values.subarray(Math.max(0, values.length - capacity));
    const at = (this.end - kept.length) % capacity;
    this.values.set(kept.subarray(0, capacity - at), at);
    this.values.set(kept.subarray(capacity - at));
  }

  /** The places must be among those held. */
  read(place: number, into: Float32Array): void {
    const at = place % this.values.length;
    const head = this.values.subarray(at, at + into.length);
    into.set(head);
    into.set(this.values.subarray(0, into.length - head.length), head.length);
  }
}
