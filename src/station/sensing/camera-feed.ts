import type { CameraSensor } from '../../core/evidence.js';
import type { Frame } from '../../core/frame.js';
import { runCamera } from '../../pipeline/frames.js';
import type { MediaOrigin } from '../../sources/live/input-arguments.js';
import { LiveVideo } from '../../sources/live/live-video.js';
import type { Origin } from '../../sources/live/origin.js';
import type { SensorReport } from '../types.js';
import type { Connection } from './connection.js';
import type { TapeFormat } from './messages.js';
import { Viewfinder } from './viewfinder.js';

export async function feed(connection: Connection, origin: Origin): Promise<void> {
  const { source, post, host, pace, signal } = connection;
  const sensor = source.sensor as CameraSensor;
  const model = await host.models.camera(sensor);
  const video = new LiveVideo(origin as MediaOrigin, sensor, source);
  const viewfinder = new Viewfinder(connection);
  const frames = video.frames(pace, signal);
  const isSkipped = (frame: Frame): boolean =>
    process.uptime() - pace.ageOf(frame.timeSeconds) < post.controls.skipUntilSeconds;
  let frame: Frame | undefined;
  let report: SensorReport | undefined;
  let isInHand = false;

  async function advance(): Promise<void> {
    if (frame) viewfinder.take(frame, report);
    report = undefined;
    frame = (await frames.next()).value ?? undefined;
  }

  /** Those for one detector, which lasts until the camera is turned. */
  async function* unbroken(): AsyncGenerator<Frame, void> {
    for (; frame && !isSkipped(frame); await advance()) {
      isInHand = true;
      yield frame;
    }
  }

  try {
    await advance();
    if (!frame) return;
    connection.size = { width: frame.width, height: frame.height };
    post.snapshot = (): ReturnType<Viewfinder['snapshot']> => viewfinder.snapshot();
    post.reel = {
      tape: video.tape,
      unixOf: (seconds): number => connection.unixOf(seconds),
      format: (): TapeFormat => ({ kind: 'video', isPlayable: video.isTapePlayable, range: viewfinder.range }),
    };
    while (frame) {
      connection.reporter.changeDetector();
      for await (const step of runCamera(host.turns.share(unbroken()), model, host.settings)) {
        // A detector's parting step judges a brief run as stills, which a break must not turn into an alarm.
        if (isInHand) report = connection.publish(step);
        isInHand = false;
      }
      while (frame && isSkipped(frame)) await advance();
    }
  } finally {
    await frames.return();
  }
}
