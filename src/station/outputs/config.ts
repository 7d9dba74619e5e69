// The `outputs` section of the site file.
import { z } from 'zod';

/** Part of such a password would be taken for the host or port, and shown. */
const CUT_PASSWORD = /^\w+:\/\/[^/?#]*:[^/?#]*[/?#].*@/;

function urlOf(schemes: readonly string[], { needsPort = false } = {}): z.ZodString {
  const fits = (text: string): boolean => {
    if (!URL.canParse(text)) return false;
    const { protocol, hostname, port } = new URL(text);
    return schemes.includes(protocol.slice(0, -1)) && hostname !== '' && (!needsPort || Number(port) > 0);
  };
  const forms = schemes.map((scheme) => `${scheme}://HOST${needsPort ? ':PORT' : ''}`);
  return z
    .string()
    .refine(fits, `must be a URL such as ${forms.join(' or ')}`)
    .refine(
      (text) => !CUT_PASSWORD.test(text),
      'in a password or path, write @ as %40, / as %2F, ? as %3F and # as %23',
    );
}

/** Also for a camera. */
export const httpUrlSchema = urlOf(['http', 'https']);

/** A subset of one level of an MQTT topic, and all that Home Assistant allows in an id. */
const LEVEL = '[A-Za-z0-9_-]+';
const topicSchema = z
  .string()
  .regex(new RegExp(`^${LEVEL}(/${LEVEL})*$`), 'may hold only letters, digits, - and _, with / between levels');

export const tlsSchema = z
  .strictObject({
    caFile: z.string().optional().describe('PEM file of the authority to trust, in place of the public ones'),
    certificateFile: z.string().optional().describe('PEM file of the client certificate'),
    keyFile: z.string().optional().describe('PEM file of its private key'),
    pkcs12File: z.string().optional().describe('A .p12 file, in place of those two'),
    passphrase: z.string().optional().describe('Of the key or the .p12 file'),
    serverName: z.string().optional().describe("The name in the server's certificate, if the URL has another"),
  })
  .refine(
    (tls) => (tls.certificateFile === undefined) === (tls.keyFile === undefined),
    'certificateFile and keyFile go together',
  );

const webhookSchema = z.strictObject({
  url: httpUrlSchema,
  secret: z
    .string()
    .regex(
      /^(whsec_([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}([A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=|==)|(?!whsec_)[\s\S]+)$/,
      'must be some text, or whsec_ and then base64',
    )
    .optional()
    .describe('Signs each request as Standard Webhooks does'),
  tls: tlsSchema.optional(),
});

const mqttSchema = z.strictObject({
  url: urlOf(['mqtt', 'mqtts']),
  username: z.string().optional(),
  password: z.string().optional(),
  topic: topicSchema.optional().describe("What every topic begins with. By default lapwing/ and the station's name"),
  discoveryPrefix: z
    .union([topicSchema, z.literal(false)])
    .default('homeassistant')
    .describe("Home Assistant's discovery prefix, or false for no discovery"),
  tls: tlsSchema.optional(),
});

const cotSchema = z.strictObject({
  url: urlOf(['udp', 'tcp', 'tls', 'ssl'], { needsPort: true }),
  rangeMetres: z.number().positive().max(100_000).default(500).describe('How long a wedge is drawn'),
  tls: tlsSchema.optional(),
});

export const outputsSchema = z.strictObject({
  webhooks: z.array(webhookSchema).default([]),
  mqtt: z.array(mqttSchema).default([]),
  cot: z.array(cotSchema).default([]).describe('Cursor-on-Target receivers, such as a TAK server'),
});

export type TlsConfig = z.output<typeof tlsSchema>;
export type WebhookConfig = z.output<typeof webhookSchema>;
export type MqttConfig = z.output<typeof mqttSchema>;
export type CotConfig = z.output<typeof cotSchema>;
export type OutputsConfig = z.output<typeof outputsSchema>;
