import { BlockList, isIP } from 'node:net';
import { z } from 'zod';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

function isLoopback(host: string): boolean {
  return host === 'localhost' || (isIP(host) > 0 && LOOPBACK.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'));
}

export const httpSchema = z
  .strictObject({
    host: z
      .string()
      .min(1)
      .default('127.0.0.1')
      .describe('The address to listen on. Any but loopback needs a password or token.'),
    port: z.int().min(0).max(65_535).default(8080).describe('0 picks a free one'),
    password: z.string().min(8, 'a password needs at least 8 characters').optional().describe('For the console'),
    token: z
      .string()
      .regex(/^[!-~]{16,}$/, 'a token needs at least 16 ASCII characters, and no spaces')
      .optional()
      .describe('For programs, as "Authorization: Bearer TOKEN"'),
    hostNames: z
      .array(z.hostname('expected a host name, with no scheme or port'))
      .default([])
      .describe('The names by which the station is reached. IP addresses and localhost always work.'),
    trustedProxies: z
      .array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'expected an IP address or range'))
      .default([])
      .describe('Reverse proxies whose X-Forwarded headers are believed'),
    tls: z
      .strictObject({ certificateFile: z.string().min(1), keyFile: z.string().min(1) })
      .optional()
      .describe('The paths of PEM files, to serve HTTPS'),
    maxUploadMegabytes: z
      .number()
      .positive()
      .default(1000)
      .describe('The largest recording that is taken for analysis'),
  })
  .superRefine(({ host, password, token, hostNames, trustedProxies }, context) => {
    if (password !== undefined || token !== undefined) return;
    const exposing = { host: !isLoopback(host), hostNames: hostNames.length, trustedProxies: trustedProxies.length };
    for (const [key, isExposed] of Object.entries(exposing)) {
      const message = 'this opens the station to other machines, so set a password or token too';
      if (isExposed) context.addIssue({ code: 'custom', path: [key], message });
    }
  });

export type HttpConfig = z.infer<typeof httpSchema>;
