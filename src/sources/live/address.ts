// What the `input` of a live source can name.
import { InputError } from '../../core/errors.js';
import type { Sensor } from '../../core/evidence.js';

export type Address =
  | { readonly kind: 'rtsp' | 'http'; readonly url: string }
  | { readonly kind: 'rtl_tcp'; readonly host: string; readonly port: number }
  | { readonly kind: 'device'; readonly name: string }
  /** A file, a named pipe or `-`. */
  | { readonly kind: 'path'; readonly path: string };

const RTL_TCP_PORT = 1234;

/** Its errors never quote the input, which may hold a password. */
export function addressOf(input: string, sensor: Sensor): Address {
  const address = parse(input);
  if (address.kind === 'rtl_tcp' && sensor !== 'rf') throw new InputError('rtl_tcp carries radio samples only');
  if (sensor === 'rf' && address.kind !== 'rtl_tcp' && address.kind !== 'path') {
    throw new InputError('radio samples come from rtl_tcp://HOST:PORT, a file, a named pipe or -');
  }
  return address;
}

/** Whether the input is a file or named pipe, and so relative to a folder. */
export function namesFile(input: string): boolean {
  return input !== '-' && !/^(device:|\/dev\/video\d|\/dev\/v4l\/|[a-z][\w+.-]+:\/\/)/i.test(input);
}

function parse(input: string): Address {
  if (input === '-' || namesFile(input)) return { kind: 'path', path: input };
  if (/^(device:|\/dev\/)/i.test(input)) return { kind: 'device', name: input.replace(/^device:/i, '') };
  const [scheme = '', rest = ''] = input.split(/:(.*)/s);
  const kind = /^(rtsp|http|rtl_tcp)s?$/.exec(scheme.toLowerCase())?.[1] as 'rtsp' | 'http' | 'rtl_tcp' | undefined;
  if (!kind) throw new InputError('a URL must start with rtsp://, rtsps://, http://, https:// or rtl_tcp://');
  const url = URL.parse(kind === 'rtl_tcp' ? `tcp:${rest}` : input);
  // An @ after the host means that a password was cut short, and that part of it would be taken for the host.
  if (!url?.hostname || /\s/.test(input) || url.hash || `${url.pathname}${url.search}`.includes('@')) {
    throw new InputError(
      'this is not a valid URL; in a password or path, write @ as %40, / as %2F, ? as %3F, # as %23 and a space as %20',
    );
  }
  if (kind !== 'rtl_tcp') return { kind, url: `${scheme.toLowerCase()}:${rest}` };
  return { kind, host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || RTL_TCP_PORT) };
}
