// Posts the incident record, with the headers of Standard Webhooks. node:http follows no redirect.
import { once } from 'node:events';
import { type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { Webhook } from 'standardwebhooks';
import { incidentRecord } from '../incident-record.js';
import type { WebhookConfig } from './config.js';
import type { Endpoint } from './endpoint.js';
import { idOf, type Link, Rejection } from './receiver.js';

const BUSY_STATUSES = [408, 429, 502, 503, 504];

export function openWebhook({ host, port, path, username, password, tls }: Endpoint, { secret }: WebhookConfig): Link {
  const auth = (username ?? password) && `${username ?? ''}:${password ?? ''}`;
  let request: ClientRequest | undefined;
  return {
    async deliver(announcement, { nowSeconds }): Promise<void> {
      const body = JSON.stringify(incidentRecord(announcement.incident));
      const id = idOf(announcement.id);
      const sentSeconds = Math.floor(nowSeconds);
      const headers = {
        'content-type': 'application/json',
        'user-agent': 'Lapwing',
        'webhook-id': id,
        'webhook-timestamp': String(sentSeconds),
        ...(secret && { 'webhook-signature': signerOf(secret).sign(id, new Date(1000 * sentSeconds), body) }),
      };
      const options = { ...tls, host, port, path, auth, headers, method: 'POST', agent: false };
      request = (tls ? httpsRequest : httpRequest)(options).on('error', () => {});
      const [{ statusCode = 0 }] = (await once(request.end(body), 'response')) as [IncomingMessage];
      // The reply's body is of no interest, and may never end.
      request.destroy();
      if (statusCode < 200 || statusCode > 299) {
        const isRedirect = statusCode >= 300 && statusCode < 400;
        const Failure = statusCode >= 400 && !BUSY_STATUSES.includes(statusCode) ? Rejection : Error;
        throw new Failure(`answered ${statusCode}${isRedirect ? ', and redirects are not followed' : ''}`);
      }
    },
    destroy: () => request?.destroy(),
  };
}

function signerOf(secret: string): Webhook {
  return secret.startsWith('whsec_') ? new Webhook(secret) : new Webhook(Buffer.from(secret), { format: 'raw' });
}
