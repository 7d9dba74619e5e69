// What every sensor's training recipe is given.
export interface TrainingProgress {
  readonly stage: string;
  readonly done: number;
  readonly total: number;
  readonly loss?: number | undefined;
}

export interface TrainingOptions {
  /** The model file to fine-tune. Without one, training starts from random weights. */
  readonly from?: string | undefined;
  /** Batches to train on. For a camera, each is 128 patches, and this counts all rounds. */
  readonly steps?: number | undefined;
  readonly seed?: number | undefined;
  readonly threads?: number | undefined;
  /** A run that finds its own checkpoints here carries on from them. */
  readonly checkpointFolder?: string | undefined;
  readonly onProgress?: ((progress: TrainingProgress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Also where an aborted run ends. */
export function report({ signal, onProgress }: TrainingOptions, progress: TrainingProgress): void {
  signal?.throwIfAborted();
  onProgress?.(progress);
}
