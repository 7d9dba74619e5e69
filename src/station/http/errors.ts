import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { InputError } from '../../core/errors.js';
import { redact } from '../../sources/live/redact.js';
import { Refusal } from './api.js';

export const MAX_BODY_BYTES = 2 ** 19;

const REWORDED: Readonly<Record<string, string>> = {
  FST_ERR_CTP_BODY_TOO_LARGE: `the body is over the limit of ${MAX_BODY_BYTES / 1024} KiB`,
  FST_ERR_CTP_INVALID_MEDIA_TYPE: 'send the body as JSON, with "Content-Type: application/json"',
};

/** Every failure becomes `{"error": "..."}`. What a fault of ours says goes to the log alone. */
export function sendError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const statusCode = error instanceof InputError ? 400 : (error.statusCode ?? 500);
  let message = REWORDED[error.code] ?? error.message;
  const [issue] = error.validation ?? [];
  if (issue) {
    message = `${issue.instancePath.slice(1).replaceAll('/', '.') || error.validationContext}: ${issue.message}`;
  } else if (statusCode >= 500 && !(error instanceof Refusal)) {
    request.log.error(redact(`${request.method} ${request.routeOptions.url} failed: ${error.stack}`));
    message = 'the station failed to answer; its log says why';
  }
  if (statusCode === 401) reply.header('www-authenticate', 'Bearer');
  reply.removeHeader('content-disposition');
  reply
    .code(statusCode)
    .type('application/json')
    .send(JSON.stringify({ error: redact(message) }));
}
