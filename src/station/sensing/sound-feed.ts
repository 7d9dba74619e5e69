import type { SoundChunk } from '../../core/sound.js';
import { runMicrophone } from '../../pipeline/sound.js';
import type { MediaOrigin } from '../../sources/live/input-arguments.js';
import { liveSound } from '../../sources/live/live-sound.js';
import type { Origin } from '../../sources/live/origin.js';
import { Tape } from '../../sources/live/tape.js';
import type { Connection } from './connection.js';
import type { TapeFormat } from './messages.js';
import type { Reel } from './recording.js';
import { SpectrumScope } from './spectrum-scope.js';

export async function feed(connection: Connection, origin: Origin): Promise<void> {
  const { source, post, host, pace, meter, signal } = connection;
  const model = await host.models.sound();
  const { rateHz } = model;
  const scope = new SpectrumScope(connection, 'sound');
  const reel: Reel = {
    tape: new Tape(),
    unixOf: (seconds): number => connection.unixOf(seconds),
    format: (): TapeFormat => ({ kind: 'sound', rateHz }),
  };
  // The detector takes no gaps, so its clock stands still over what is dropped.
  let missedSeconds = 0;

  async function* chunks(): AsyncGenerator<SoundChunk, void> {
    for await (const chunk of liveSound(origin as MediaOrigin, { ...source, rateHz }, pace, signal)) {
      const { timeSeconds, samples, interleaved, channelCount, isAdmitted } = chunk;
      if (host.settings.storeSound) {
        reel.tape.add({ seconds: timeSeconds, isKey: true, bytes: new Uint8Array(samples.slice().buffer) });
        post.reel = reel;
      }
      if (!isAdmitted) {
        missedSeconds += samples.length / rateHz;
        continue;
      }
      const channel = (_: unknown, place: number): Float32Array =>
        samples.map((_, at) => interleaved[at * channelCount + place]!);
      meter?.hear(Array.from({ length: channelCount }, channel), rateHz);
      yield { timeSeconds: timeSeconds - missedSeconds, rateHz, samples };
      scope.take(chunk);
    }
  }

  for await (const step of runMicrophone(host.turns.share(chunks()), model, host.settings)) {
    if (pace.readCount > 0) scope.note(connection.publish(step, missedSeconds));
  }
}
