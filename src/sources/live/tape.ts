// The last seconds of a source, as it sent them, so that a clip can begin before its alarm.

export interface Piece {
  /** On the stream's clock. */
  readonly seconds: number;
  /** Playing can start here. */
  readonly isKey: boolean;
  readonly bytes: Uint8Array;
}

/** An alarm can come well after an object's first showing, and its clip starts 5 s before that. */
const KEPT_SECONDS = 20;
const MOST_BYTES = 2 ** 26;

export class Tape {
  /** Goes before any run of pieces that starts at a key. */
  header: Uint8Array = new Uint8Array();
  readonly listeners = new Set<(piece: Piece) => void>();
  /** Each starts with a key. */
  private readonly runs: Piece[][] = [];
  private byteCount = 0;

  add(piece: Piece): void {
    for (const listener of this.listeners) listener(piece);
    const { runs } = this;
    if (piece.isKey) runs.push([]);
    if (runs.length === 0) return;
    runs.at(-1)!.push(piece);
    this.byteCount += piece.bytes.length;
    while (this.byteCount > MOST_BYTES || (runs[1] && runs[1][0]!.seconds <= piece.seconds - KEPT_SECONDS)) {
      for (const { bytes } of runs.shift()!) this.byteCount -= bytes.length;
    }
  }

  /** From the last key at or before that time, or else from the oldest. */
  since(seconds: number): Piece[] {
    const first = this.runs.findLastIndex(([key]) => key!.seconds <= seconds);
    return this.runs.slice(Math.max(0, first)).flat();
  }
}
