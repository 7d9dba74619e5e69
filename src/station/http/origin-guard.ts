// Keeps other web sites out. A page elsewhere can make a browser send requests here, with the operator's cookie or
// to loopback, and can point a host name of its own at this address.
import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import type { FastifyRequest } from 'fastify';
import { type Api, Refusal } from './api.js';
import type { HttpConfig } from './config.js';

export function guardOrigins(api: Api, { host, hostNames }: HttpConfig): void {
  const known = new Set(['localhost', host, ...hostNames].map(plainName));
  api.addHook('onRequest', async (request) => {
    const { hostname } = request;
    if (!isIP(hostname.replace(/^\[(.*)\]$/, '$1')) && !(hostname && known.has(plainName(hostname)))) {
      throw new Refusal(403, `this station is not known as "${hostname}"; add the name to http.hostNames if it is`);
    }
    if (isForeign(request)) throw new Refusal(403, 'requests from other web origins are refused');
  });
}

function plainName(name: string): string {
  return (domainToASCII(name) || name).replace(/\.$/, '');
}

function isForeign({ headers, method, host }: FastifyRequest): boolean {
  const { origin } = headers;
  if (origin !== undefined) {
    // The scheme is the origin's own, since a proxy may have taken TLS off.
    const scheme = /^https?:/.exec(origin)?.[0];
    return !scheme || !URL.canParse(`${scheme}//${host}`) || new URL(`${scheme}//${host}`).origin !== origin;
  }
  // Pictures, videos and scripts are fetched with no Origin. A link may be followed: its page cannot read the reply.
  const isLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  return !isLink && ['cross-site', 'same-site'].includes(headers['sec-fetch-site'] ?? '');
}
