// A microphone array's direction to the rotor sound that the detector has just heard.
import { InputError } from '../../core/errors.js';
import { HEARD_SECONDS, MicrophoneArray } from '../../dsp/arrays/microphones.js';
import type { SensorStep } from '../../fusion/fusion.js';
import type { TimedDirection } from './bearings.js';
import { type ArrayConfig, placeOf } from './geometry-config.js';

export class SoundDirections {
  private microphones: MicrophoneArray | undefined;

  constructor(
    private readonly name: string,
    private readonly array: ArrayConfig,
  ) {}

  hear(channels: readonly Float32Array[], rateHz: number): void {
    const { elements } = this.array;
    if (channels.length !== elements.length) {
      throw new InputError(
        `${this.name}: the array has ${elements.length} elements, but the sound has ${channels.length} channels`,
      );
    }
    if (this.microphones?.rateHz !== rateHz) this.microphones = new MicrophoneArray(elements.map(placeOf), rateHz);
    this.microphones.hear(channels);
  }

  directionsOf({ evidence, timeSeconds }: SensorStep): TimedDirection[] {
    const direction = evidence.length > 0 && this.microphones?.direction();
    return direction ? [{ ...direction, timeSeconds: timeSeconds - HEARD_SECONDS / 2 }] : [];
  }
}
