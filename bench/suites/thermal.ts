import { speedPerFrame } from '../camera-speed.js';
import type { Settings } from '../suite.js';

export function suite(settings: Settings): AsyncGenerator<string> {
  return speedPerFrame('thermal', settings);
}
