// The radio's lines of the readable summary.
import { type Clock, clockOf, clockSpan, counted, sampleRate } from '../outputs/report/wording.js';
import type { RadioSummary } from '../pipeline/index.js';
import type { IqOptions } from '../sources/iq/index.js';

const MOST_EMITTERS_LISTED = 10;
const MOST_TUNINGS_LISTED = 4;

export function describeRadio(radio: RadioSummary, scene: string): string {
  const { source, rateHz, channelCount, isReal, centresHz, durationSeconds } = radio;
  const tunings = centresHz.slice(0, MOST_TUNINGS_LISTED).map((centreHz) => Math.round(centreHz / 1e3) / 1e3);
  const more = centresHz.length > tunings.length ? ' and more' : '';
  const facts = [
    source === scene ? 'rf' : `rf from ${source}`,
    sampleRate(rateHz) + (isReal ? ' (real samples)' : ''),
    tunings.length > 0 && `tuned to ${tunings.join(' and ')} MHz${more}`,
    channelCount > 1 && counted(channelCount, 'channel'),
    clockOf('rf', durationSeconds)(durationSeconds),
  ];
  return facts.filter(Boolean).join(', ');
}

export function radioAssumptions({ format, isReal, centresHz }: RadioSummary): string[] {
  return [
    ...(format === 'DroneRF CSV' && !isReal ? ['Assumed I and Q in turn; --csv-reading sets it.'] : []),
    ...(centresHz.length === 0 ? ['The tuning is unknown, so frequencies count from it; --frequency sets it.'] : []),
  ];
}

export function describeEmitters(radio: RadioSummary, clock: Clock): string[] {
  const { emitters, emitterCount, unknownBurstCount } = radio;
  const lines = emitters.slice(0, MOST_EMITTERS_LISTED).map((emitter) => {
    const { description, burstCount, snrDb } = emitter;
    return `${description}: ${counted(burstCount, 'burst')}, ${clockSpan(emitter, clock)}, SNR ${Math.round(snrDb)} dB`;
  });
  if (emitterCount > lines.length) lines.push(`and ${emitterCount - lines.length} more; --json lists them all`);
  if (unknownBurstCount > 0) lines.push(`${counted(unknownBurstCount, 'burst')} of unknown kind`);
  return lines.length > 0 ? ['On the air:', ...lines.map((line) => `  ${line}`)] : ['On the air: nothing was found.'];
}

/** The flags only fill in what a recording does not say, and one that did nothing may have been meant to. */
export function unusedRadioFlags(read: readonly RadioSummary[], given: IqOptions = {}): string[] {
  const { format, rateHz, centreHz, csvReading } = given;
  const isUsed = {
    '--rf-format': format === undefined || read.length > 0,
    '--rate': rateHz === undefined || read.some((radio) => radio.rateHz === rateHz),
    '--frequency': centreHz === undefined || read.some((radio) => radio.centresHz.includes(centreHz)),
    '--csv-reading': csvReading === undefined || read.some((radio) => radio.format === 'DroneRF CSV'),
  };
  const reason = read.length > 0 ? 'the recording says otherwise' : 'nothing was read as radio; --sensor rf does that';
  return Object.entries(isUsed).flatMap(([flag, used]) => (used ? [] : `${flag}: not used, because ${reason}`));
}
