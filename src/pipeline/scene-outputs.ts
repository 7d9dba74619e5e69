import type { Finding } from '../core/evidence.js';
import type { SoundChunk } from '../core/sound.js';
import { type RecordingPlan, type RecordingSummary, RecordingWriter } from '../outputs/index.js';

import { delayed } from './delay.js';
import type { Reading } from './reading.js';

/** Each camera gets files of its own, on its own clock: its tracks, with the whole scene's incidents, faults, sound and radio. */
export class SceneOutputs {
  private readonly parts: { writer: RecordingWriter; shiftSeconds: number }[] = [];

  /** There is a plan for each camera, or one if there is none. */
  constructor(
    plans: readonly RecordingPlan[],
    private readonly reading: Reading,
    frameRateHz: number | undefined,
  ) {
    try {
      for (const [place, plan] of plans.entries()) {
        const camera = reading.cameras[place];
        const writer = new RecordingWriter(
          plan,
          camera?.video.sensor ?? reading.sensor,
          { frameRateHz },
          reading.sensors,
        );
        this.parts.push({ writer, shiftSeconds: -(camera?.startSeconds ?? 0) });
      }
    } catch (error) {
      this.abort();
      throw error;
    }
  }

  add(finding: Finding): void {
    // The radio's reading keeps these, once for all reports.
    if (finding.type === 'burst') return;
    for (const { writer, shiftSeconds } of this.parts) writer.add(delayed(finding, shiftSeconds));
  }

  hear(chunk: SoundChunk): void {
    for (const { writer, shiftSeconds } of this.parts)
      writer.hear({ ...chunk, timeSeconds: chunk.timeSeconds + shiftSeconds });
  }

  /** In the order of the plans. */
  async finish(signal: AbortSignal | undefined): Promise<RecordingSummary[]> {
    const written = [];
    const radio = this.reading.radio?.findings();
    for (const { writer, shiftSeconds } of this.parts) {
      written.push(await writer.finish(signal, radio && delayed(radio, shiftSeconds)));
    }
    return written;
  }

  abort(): void {
    for (const { writer } of this.parts) writer.abort();
  }
}
