import type { IqChunk } from '../../core/iq.js';
import { radioDetector, runRadio } from '../../pipeline/radio.js';
import { LiveIq } from '../../sources/live/live-iq.js';
import type { Origin } from '../../sources/live/origin.js';
import type { Connection } from './connection.js';
import { SpectrumScope } from './spectrum-scope.js';

export async function feed(connection: Connection, origin: Origin): Promise<void> {
  const { source, host, pace, meter, signal } = connection;
  const detector = await radioDetector(await host.models.radio(), host.settings);
  const radio = new LiveIq(origin, { ...source, channelCount: meter?.channelCount ?? 1 }, pace, signal);
  const scope = new SpectrumScope(connection, 'radio');

  async function* chunks(): AsyncGenerator<IqChunk, void> {
    for await (const chunk of radio.chunks()) {
      connection.inputProblem = radio.shortfall;
      meter?.receive(chunk);
      yield chunk;
      if (chunk.channel === 0) scope.take(chunk);
    }
  }

  for await (const step of runRadio(host.turns.share(chunks()), detector)) {
    // Before the first samples have been read, a step's time means nothing.
    if (step.timeSeconds > 0 && pace.readCount > 0) scope.note(connection.publish(step));
  }
}
