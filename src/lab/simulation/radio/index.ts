// Simulated radio recordings with their ground truth. See docs/radio.md.
export type { Split } from './draws.js';
export { CLEAN_RECEIVER, type Receiver } from './receiver.js';
export { type BandName, drawScene, type SceneWishes } from './scenes.js';
export {
  type RadioScene,
  type SimulatedChunk,
  type SimulatedEmitter,
  simulateRadio,
  type TrueBurst,
} from './simulate.js';
export type { SimulatedKind } from './transmission.js';
