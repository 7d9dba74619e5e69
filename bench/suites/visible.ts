import { speedPerFrame } from '../camera-speed.js';
import { enlargedRows, H264 } from '../enlarged.js';
import { type Settings, speedTable } from '../suite.js';

export async function* suite(settings: Settings): AsyncGenerator<string> {
  yield* speedPerFrame('visible', settings);
  const seconds = settings.scales.at(-1)!;
  const video = { label: '1080p H.264', size: '1920:1080', seconds, coding: H264, hasTarget: seconds >= 10 };
  yield speedTable('Constructed, by enlarging one clip', await enlargedRows(video, settings));
}
