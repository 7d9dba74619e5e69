/** Numbers are given out as objects are first reported, so those that users see count from 1. */
export class TrackNumbers {
  private readonly slots = new WeakMap<object, { number?: number }>();
  private given = 0;

  of(identity: object): number {
    const slot = this.slotOf(identity);
    slot.number ??= ++this.given;
    return slot.number;
  }

  /** Two tracks of one object share a number from now on, unless both have been reported already. */
  share(one: object, other: object): void {
    if (this.slotOf(other).number === undefined) this.slots.set(other, this.slotOf(one));
    else if (this.slotOf(one).number === undefined) this.slots.set(one, this.slotOf(other));
  }

  private slotOf(identity: object): { number?: number } {
    if (!this.slots.has(identity)) this.slots.set(identity, {});
    return this.slots.get(identity)!;
  }
}
