// A configured URL, taken apart into where to connect and the secrets that must go nowhere else.
import { readFileSync } from 'node:fs';
import { unescape as percentDecode } from 'node:querystring';
import { type ConnectionOptions, createSecureContext } from 'node:tls';
import { InputError } from '../../core/errors.js';
import type { TlsConfig } from './config.js';

export interface Endpoint {
  /** Scheme, host and port: all that a log may show, since a webhook's path is often its password. */
  readonly origin: string;
  readonly scheme: string;
  /** An IPv6 address has no brackets. */
  readonly host: string;
  readonly port: number | undefined;
  /** With the query. */
  readonly path: string;
  readonly username: string | undefined;
  readonly password: string | undefined;
  /** Only for a scheme that uses TLS. */
  readonly tls: ConnectionOptions | undefined;
}

export interface EndpointConfig {
  readonly url: string;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly tls?: TlsConfig | undefined;
}

const SECURE_SCHEMES = ['https', 'mqtts', 'tls', 'ssl'];

export function endpointOf(config: EndpointConfig): Endpoint {
  const url = new URL(config.url);
  const scheme = url.protocol.slice(0, -1);
  const origin = `${scheme}://${url.host}`;
  const isSecure = SECURE_SCHEMES.includes(scheme);
  if (config.tls && !isSecure) throw new InputError(`${origin}: has tls settings, but ${scheme}:// does not use TLS`);
  return {
    origin,
    scheme,
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: url.port ? Number(url.port) : undefined,
    path: url.pathname + url.search,
    username: config.username ?? (percentDecode(url.username) || undefined),
    password: config.password ?? (percentDecode(url.password) || undefined),
    tls: isSecure ? tlsOptionsOf(config.tls ?? {}, origin) : undefined,
  };
}

function tlsOptionsOf(tls: TlsConfig, origin: string): ConnectionOptions {
  const read = (path: string | undefined): Buffer | undefined => (path === undefined ? undefined : readFileSync(path));
  try {
    const { passphrase, serverName } = tls;
    const files = {
      ca: read(tls.caFile),
      cert: read(tls.certificateFile),
      key: read(tls.keyFile),
      pfx: read(tls.pkcs12File),
    };
    createSecureContext({ ...files, passphrase });
    return { ...files, passphrase, ...(serverName && { servername: serverName }) };
  } catch (error) {
    throw new InputError(`${origin}: cannot use its TLS files: ${(error as Error).message}`);
  }
}
