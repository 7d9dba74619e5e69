// The argument and flags that describe a site, for `watch` and `doctor`.
import { type Command, InvalidArgumentError } from 'commander';
import type { GeoPoint } from '../core/bearing.js';
import { InputError } from '../core/errors.js';
import { SENSORS, type Sensor } from '../core/evidence.js';
import { redact } from '../sources/live/redact.js';
import type { Override } from '../station/site/load.js';
import type { Site } from '../station/site/schema.js';
import { parseHertz, parseWholeNumber, repeated } from './option-parsers.js';
import { sensitivityOption } from './sensitivity-option.js';

export interface SiteFlags
  extends Partial<Record<Sensor | 'rfFormat' | 'model' | 'webhook' | 'cot' | 'mqtt', string[]>> {
  readonly rate?: number[];
  readonly frequency?: number[];
  readonly loop?: boolean;
  readonly name?: string;
  readonly port?: number;
  readonly host?: string;
  readonly data?: string;
  readonly position?: GeoPoint;
  readonly sensitivity?: number;
  readonly storeSound?: boolean;
}

const INPUTS: Readonly<Record<Sensor, string>> = {
  thermal: 'a thermal camera: an RTSP or HTTP URL, device:NAME or a file',
  visible: 'a colour camera, likewise',
  audio: 'a microphone, likewise',
  rf: 'a radio: rtl_tcp://HOST:PORT, a file, a named pipe, or - for standard input',
};

function parsePosition(text: string): GeoPoint {
  const numbers = text.split(',').map((part) => (part.trim() === '' ? Number.NaN : Number(part)));
  const [latitudeDegrees = Number.NaN, longitudeDegrees = Number.NaN] = numbers;
  if (numbers.length === 2 && Math.abs(latitudeDegrees) <= 90 && Math.abs(longitudeDegrees) <= 180) {
    return { latitudeDegrees, longitudeDegrees };
  }
  throw new InvalidArgumentError('Expected latitude and longitude in degrees, such as 56.69,12.82.');
}

export function addSiteFlags(command: Command): Command {
  command.argument('[site]', 'a YAML site file; flags add to its lists and replace its other values');
  command.optionsGroup('Sources (each flag but --loop can be repeated):');
  for (const sensor of SENSORS) command.option(`--${sensor} <input>`, INPUTS[sensor], repeated(String));
  return command
    .option('--rf-format <type>', 'the sample type of headerless I/Q, such as ci8 or cu8', repeated(String))
    .option('--rate <hz>', 'its samples a second, such as 20e6', repeated(parseHertz))
    .option('--frequency <hz>', 'where the radio is tuned, such as 2437e6', repeated(parseHertz))
    .option('--model <file>', 'use this model instead of the shipped one; once for each sensor', repeated(String))
    .option('--loop', 'play files again when they end')
    .optionsGroup('Alerts (each flag can be repeated):')
    .option('--webhook <url>', 'POST each incident as it opens and as it ends', repeated(String))
    .option('--mqtt <url>', 'publish to this broker, with Home Assistant discovery', repeated(String))
    .option('--cot <url>', 'send Cursor-on-Target to udp://, tcp:// or tls://HOST:PORT', repeated(String))
    .optionsGroup('Options:')
    .option('--port <number>', 'of the console and API; 0 takes any free one (default: 8080)', parseWholeNumber)
    .option('--host <address>', 'to listen on; any but loopback needs a password or token (default: 127.0.0.1)')
    .option('--data <folder>', 'where incidents, snapshots and clips are kept (default: lapwing-data)')
    .option('--name <name>', "the station's name, in the console and in alerts")
    .option('--position <lat,lon>', 'where the station stands, in degrees', parsePosition)
    .addOption(sensitivityOption())
    .option('--store-sound', 'keep clips from microphones too');
}

export async function siteOf(path: string | undefined, flags: SiteFlags): Promise<Site> {
  // Every user of a machine can read a program's arguments.
  if (process.argv.some((argument) => redact(argument) !== argument)) process.title = 'lapwing';
  const { loadSite } = await import('../station/site/load.js');
  const joining = (origin: string, path: string[], values: readonly unknown[] = []): Override[] =>
    values.map((value) => ({ origin, path, value, joinsList: true }));
  const receivers = (urls: readonly string[] = []): object[] => urls.map((url) => ({ url }));
  const replacing = [
    { origin: '--port', path: ['http', 'port'], value: flags.port },
    { origin: '--host', path: ['http', 'host'], value: flags.host },
    { origin: '--data', path: ['data'], value: flags.data },
    { origin: '--name', path: ['name'], value: flags.name },
    { origin: '--position', path: ['position'], value: flags.position },
    { origin: '--sensitivity', path: ['sensitivity'], value: flags.sensitivity },
    { origin: '--store-sound', path: ['storeSound'], value: flags.storeSound },
  ];
  return loadSite(path, (takenNames) => [
    ...SENSORS.flatMap((sensor) => joining(`--${sensor}`, ['sources'], sourcesOf(sensor, flags, takenNames))),
    ...joining('--model', ['models'], flags.model),
    ...joining('--webhook', ['outputs', 'webhooks'], receivers(flags.webhook)),
    ...joining('--mqtt', ['outputs', 'mqtt'], receivers(flags.mqtt)),
    ...joining('--cot', ['outputs', 'cot'], receivers(flags.cot)),
    ...replacing.filter(({ value }) => value !== undefined),
  ]);
}

function sourcesOf(sensor: Sensor, flags: SiteFlags, takenNames: readonly unknown[]): object[] {
  const inputs = flags[sensor] ?? [];
  const names = Array.from({ length: inputs.length + takenNames.length }, (_, place) =>
    place === 0 ? sensor : `${sensor}-${place + 1}`,
  ).filter((name) => !takenNames.includes(name));
  const tunings = sensor === 'rf' ? tuningsOf(flags) : [];
  return inputs.map((input, place) => ({ name: names[place], sensor, input, loop: flags.loop, ...tunings[place] }));
}

function tuningsOf({ rf = [], rfFormat = [], rate = [], frequency = [] }: SiteFlags): object[] {
  for (const [flag, { length }] of Object.entries({ 'rf-format': rfFormat, rate, frequency })) {
    if (length > 0 && rf.length === 0) throw new InputError(`--${flag} describes the radio that --rf names`);
    if (length > 1 && length !== rf.length) throw new InputError(`give --${flag} once, or once for each --rf`);
  }
  return rf.map((_, place) => ({
    rfFormat: rfFormat[place] ?? rfFormat[0],
    rateHz: rate[place] ?? rate[0],
    frequencyHz: frequency[place] ?? frequency[0],
  }));
}
