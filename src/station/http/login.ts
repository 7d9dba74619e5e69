// Who may use the API: a browser with a session cookie, or a program with a bearer token.
import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import cookie from '@fastify/cookie';
import rateLimit from '@fastify/rate-limit';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type Api, Refusal, replies } from './api.js';
import type { HttpConfig } from './config.js';
import type { StationFace } from './face.js';
import { loginSchema, sessionSchema } from './wire.js';

const SESSION_SECONDS = 30 * 86_400;
const MAX_FAILURES = 10;
const FAILURE_WINDOW_SECONDS = 300;

/** A route needs a login unless its schema has this. */
export const PUBLIC = { security: [] };

export async function requireLogin(api: Api, { store, log }: StationFace, config: HttpConfig): Promise<void> {
  const secrets = [config.password, config.token].flatMap((secret) => (secret === undefined ? [] : hashOf(secret)));
  const loginRequired = secrets.length > 0;
  await api.register(cookie);
  await api.register(rateLimit, { global: false });
  const attempt = api.createRateLimit({ max: MAX_FAILURES, timeWindow: FAILURE_WINDOW_SECONDS * 1000 });

  /** What is stored. It is no use as a cookie, and stops matching when a secret changes. */
  const digestOf = (session: string): string =>
    createHmac('sha256', session).update(Buffer.concat(secrets)).digest('hex');
  const sessionOf = (request: FastifyRequest): string | undefined => {
    const session = request.cookies[cookieName(request)];
    return session && store.sessions.has(digestOf(session)) ? session : undefined;
  };
  const keep = (session: string, reply: FastifyReply): void => {
    store.sessions.keep(digestOf(session), SESSION_SECONDS);
    const secure = reply.request.protocol === 'https';
    const options = { path: '/', httpOnly: true, sameSite: 'strict', secure, maxAge: SESSION_SECONDS } as const;
    reply.setCookie(cookieName(reply.request), session, options);
  };

  /** The limit's store is in memory, so attempts sent at once are still counted one by one. */
  const check = async (given: string, reply: FastifyReply): Promise<void> => {
    const hash = hashOf(given);
    const isRight = secrets.map((secret) => timingSafeEqual(secret, hash)).includes(true);
    // A right guess is refused too once the limit is reached, or the limit would tell guesses apart.
    const limit = await attempt(reply.request, { increment: !isRight });
    if (!limit.isAllowed && limit.isExceeded) {
      reply.header('retry-after', limit.ttlInSeconds);
      throw new Refusal(429, `too many wrong passwords or tokens; try again in ${limit.ttlInSeconds} s`);
    }
    if (isRight) return;
    log.warn(`A wrong password or token came from ${reply.request.ip}.`);
    throw new Refusal(401, 'wrong password or token');
  };

  api.addHook('onRequest', async (request, reply) => {
    if (!loginRequired || request.routeOptions.schema?.security?.length === 0 || sessionOf(request)) return;
    const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (token === undefined) throw new Refusal(401, 'log in, or send "Authorization: Bearer TOKEN"');
    await check(token, reply);
  });

  const summary = 'Whether a login is needed. It also renews the session.';
  api.get('/api/session', { schema: { ...PUBLIC, summary, response: { 200: sessionSchema } } }, (request, reply) => {
    const session = sessionOf(request);
    if (session) keep(session, reply);
    const maxUploadBytes = Math.floor(config.maxUploadMegabytes * 1e6);
    return { loginRequired, loggedIn: !loginRequired || session !== undefined, maxUploadBytes };
  });

  const response = replies({ 204: z.undefined().describe('Done') });
  api.post(
    '/api/login',
    { schema: { ...PUBLIC, summary: 'Start a session, in a cookie', body: loginSchema, response } },
    async (request, reply) => {
      if (loginRequired) {
        await check(request.body.password, reply);
        keep(randomBytes(32).toString('base64url'), reply);
      }
      return reply.code(204).send();
    },
  );

  api.post('/api/logout', { schema: { ...PUBLIC, summary: 'End the session', response } }, (request, reply) => {
    const session = sessionOf(request);
    if (session) store.sessions.remove(digestOf(session));
    reply.clearCookie(cookieName(request), { path: '/' }).code(204).send();
  });
}

/** Hashes have one length, which a constant-time comparison needs. */
function hashOf(secret: string): Buffer {
  return createHash('sha256').update(secret.normalize()).digest();
}

/** Cookies know nothing of ports, and one machine may run several stations. */
function cookieName({ socket }: FastifyRequest): string {
  return `lapwing-${socket.localPort}`;
}
