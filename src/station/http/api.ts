// What the routes share.
import type { IncomingMessage, ServerResponse } from 'node:http';
import send from '@fastify/send';
import type { FastifyBaseLogger, FastifyInstance, FastifyReply, RawServerDefault } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { errorSchema } from './wire.js';

export type Api = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** Its message goes to the client. */
export class Refusal extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}

/** A route's replies, for its schema. */
export function replies<const Replies extends object>(usual: Replies): Replies & { '4xx': typeof errorSchema } {
  return { ...usual, '4xx': errorSchema };
}

/** Describes a reply that is not JSON. */
export function contentOf(type: string, description: string): object {
  return { description, content: { [type]: { schema: z.string() } } };
}

/** With ranges and conditional requests. `path` cannot lead out of `root`. */
export async function sendFile(reply: FastifyReply, root: string, path: string): Promise<FastifyReply> {
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  const options = { root, dotfiles: 'ignore', index: false, cacheControl: false } as const;
  const { type, statusCode, headers, stream } = await send(reply.request.raw, encoded, options);
  if (statusCode === 416) {
    reply.header('content-range', headers['Content-Range']);
    throw new Refusal(416, 'the range lies outside the file');
  }
  if (type !== 'file') throw new Refusal(404, 'no such file');
  return reply.code(statusCode).headers(headers).header('cache-control', 'private, no-cache').send(stream);
}
