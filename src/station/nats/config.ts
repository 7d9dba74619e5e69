// The `node` and `hub` sections of the site file.
import { z } from 'zod';
import { tlsSchema } from '../outputs/config.js';

export const MOST_NODES = 1000;

/** It is one token of a NATS subject. */
export const subjectTokenSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, 'use up to 64 of A-Z, a-z, 0-9, - and _');

function isBrokerUrl(text: string): boolean {
  if (!/^(nats|tls):\/\/[^@]+$/.test(text)) return false;
  return URL.canParse(text) && new URL(text).hostname !== '';
}

const brokerShape = {
  url: z
    .string()
    .refine(isBrokerUrl, 'must be nats://HOST:PORT or tls://HOST:PORT; username and password have their own keys')
    .describe('Of a NATS server with JetStream. tls:// insists on TLS'),
  site: subjectTokenSchema.default('site').describe('Keeps apart sites that share a broker'),
  username: z.string().optional(),
  password: z.string().optional(),
  token: z.string().optional(),
  credentialsFile: z.string().optional().describe('A .creds file, with a user JWT and its NKey seed'),
  tls: tlsSchema.optional(),
};

export const nodeSchema = z.strictObject({
  name: subjectTokenSchema.describe("Unique at the hub, which puts it before each source's name"),
  ...brokerShape,
  bufferMegabytes: z.number().min(1).default(256).describe('Of evidence kept on disk through an outage'),
});

export const hubSchema = z.strictObject({
  ...brokerShape,
  nodes: z
    .array(subjectTokenSchema)
    .max(MOST_NODES)
    .optional()
    .describe('The only nodes to expect. By default, every node that has ever been heard'),
});

export type BrokerConfig = z.output<z.ZodObject<typeof brokerShape>>;
export type NodeConfig = z.output<typeof nodeSchema>;
export type HubConfig = z.output<typeof hubSchema>;
