// A radio's directions to the bursts that the detector has just named as a drone's.
import { turnDegrees } from '../../core/angles.js';
import type { Direction } from '../../core/bearing.js';
import { InputError } from '../../core/errors.js';
import type { RadioBurst } from '../../core/evidence.js';
import type { IqChunk } from '../../core/iq.js';
import { mean, quantile } from '../../core/numbers.js';
import { isDroneLink, type RadioKind } from '../../core/radio.js';
import { BurstSamples, type BurstSpectra } from '../../dsp/arrays/burst-samples.js';
import { CoherentAntennas } from '../../dsp/arrays/coherent-antennas.js';
import { sectorDirectionOf } from '../../dsp/arrays/sectors.js';
import type { SensorStep } from '../../fusion/fusion.js';
import type { TimedDirection } from './bearings.js';
import { type ArrayConfig, placeOf, type SectorsConfig } from './geometry-config.js';

/** The other links come mostly from the controller, which is somewhere else. */
const AIRCRAFT_LINKS: readonly RadioKind[] = ['droneid', 'ofdm-video', 'fpv-video'];
/** Samples are kept for this long after the last sign of a drone link. */
const ALERT_SECONDS = 10;
/** The controller counts only when the aircraft has been unheard for this long. */
const AIRCRAFT_MEMORY_SECONDS = 3;
/** Every channel reports the same bursts, at nearly the same moment. */
const EVERY_SECONDS = 0.15;
const MOST_BURSTS = 8;
/** Bursts from further apart than this are from different transmitters. */
const SAME_TRANSMITTER_DEGREES = 20;
/** A transmitter with fewer of the bursts than this may be an echo, or an answer from the link's other end. */
const LEAST_SHARE = 0.3;

export class RadioDirections {
  private readonly channelCount: number;
  private readonly measure: (spectra: BurstSpectra, burst: RadioBurst) => Direction | undefined;
  private samples: BurstSamples | undefined;
  private signSeconds = -Infinity;
  private aircraftSeconds = -Infinity;
  private measuredSeconds = -Infinity;

  constructor(
    private readonly name: string,
    private readonly antennas: ArrayConfig | SectorsConfig,
  ) {
    if ('elements' in antennas) {
      const array = new CoherentAntennas(antennas.elements.map((each) => ({ ...each, placeMetres: placeOf(each) })));
      this.channelCount = antennas.elements.length;
      this.measure = (spectra, { centreHz }): Direction | undefined => array.directionOf(spectra, centreHz!);
    } else {
      this.channelCount = antennas.antennas.length;
      this.measure = (spectra, burst): Direction | undefined => sectorDirectionOf(antennas, spectra, burst);
    }
  }

  receive(chunk: IqChunk): void {
    const { name, channelCount } = this;
    if (chunk.centreHz === undefined && 'elements' in this.antennas)
      throw new InputError(`${name}: an array needs to know the frequency; give frequencyHz`);
    if (chunk.channel >= channelCount)
      throw new InputError(`${name}: the radio has more channels than its ${channelCount} antennas`);
    if (chunk.timeSeconds - this.signSeconds > ALERT_SECONDS) this.samples = undefined;
    else this.samples ??= new BurstSamples(channelCount, chunk.rateHz);
    this.samples?.receive(chunk);
  }

  directionsOf({ timeSeconds, evidence, cues, bursts = [] }: SensorStep): TimedDirection[] {
    if (evidence.length + cues.length > 0) this.signSeconds = timeSeconds;
    if (evidence.length === 0 || timeSeconds - this.measuredSeconds < EVERY_SECONDS) return [];
    const ofAircraft = bursts.filter(({ kind }) => AIRCRAFT_LINKS.includes(kind));
    if (ofAircraft.length > 0) this.aircraftSeconds = timeSeconds;
    const hearsAircraft = timeSeconds - this.aircraftSeconds <= AIRCRAFT_MEMORY_SECONDS;
    const wanted = hearsAircraft ? ofAircraft : bursts.filter(({ kind }) => isDroneLink(kind));
    const directions = wanted.slice(-MOST_BURSTS).flatMap((burst) => {
      const spectra = this.samples?.spectraOf(burst);
      const direction = spectra && this.measure(spectra, burst);
      return direction ? [{ ...direction, timeSeconds: burst.endSeconds }] : [];
    });
    if (directions.length === 0) return [];
    this.measuredSeconds = timeSeconds;
    const heardSeconds = mean(directions.map((direction) => direction.timeSeconds));
    return transmittersOf(directions).map((direction) => ({ ...direction, timeSeconds: heardSeconds }));
  }
}

function transmittersOf(directions: readonly Direction[]): Direction[] {
  const isNear = (a: Direction, b: Direction): boolean =>
    Math.abs(turnDegrees(a.azimuthDegrees, b.azimuthDegrees)) <= SAME_TRANSMITTER_DEGREES;
  const transmitters: Direction[] = [];
  for (let left = directions; left.length > 0; ) {
    const [crowd] = left.map((a) => left.filter((b) => isNear(a, b))).sort((a, b) => b.length - a.length);
    if (crowd!.length < LEAST_SHARE * directions.length) break;
    transmitters.push(combined(crowd!));
    left = left.filter((direction) => !crowd!.includes(direction));
  }
  return transmitters;
}

/** Bursts share their echoes and the errors of calibration, so many are taken to be no surer than one. */
function combined(directions: readonly Direction[]): Direction {
  const { azimuthDegrees } = directions[0]!;
  const turns = directions.map((direction) => turnDegrees(azimuthDegrees, direction.azimuthDegrees));
  const middle = quantile(turns, 0.5);
  const elevations = directions.flatMap(({ elevationDegrees }) => elevationDegrees ?? []);
  const deviations = directions.map(({ deviationDegrees }) => deviationDegrees);
  return {
    azimuthDegrees: azimuthDegrees + middle,
    elevationDegrees: 2 * elevations.length > directions.length ? quantile(elevations, 0.5) : undefined,
    deviationDegrees: Math.max(quantile(deviations, 0.5), Math.sqrt(mean(turns.map((turn) => (turn - middle) ** 2)))),
  };
}
