import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import WebSocket from 'ws';
import { httpSchema } from '../../../src/station/http/config.js';
import { serve } from '../../../src/station/http/server.js';
import { newFolder } from '../store/incidents.js';
import { served } from './served.js';

const [password, token] = ['pässword of the roof', 'a-token-for-the-tests'];
const bearer = (value) => ({ headers: { authorization: `Bearer ${value}` } });
const logIn = (call, password, headers = {}) => call('/api/login', { method: 'POST', json: { password }, headers });
const cookieOf = (reply) => ({ headers: { cookie: reply.headers['set-cookie'][0].split(';')[0] } });
const upgradeStatus = (url, options) =>
  new Promise((done) => {
    const socket = new WebSocket(`${url.replace('http', 'ws')}/api/live`, options);
    socket.on('open', () => done(101)).on('unexpected-response', (_, reply) => done(reply.statusCode));
  });

describe('settings', () => {
  it('need a secret for anything but loopback', () => {
    expect(httpSchema.parse({}).host).toBe('127.0.0.1');
    for (const host of ['localhost', '127.0.0.2', '::1']) expect(httpSchema.safeParse({ host }).success).toBe(true);
    const hosts = ['0.0.0.0', '::', '0', '127.0.0.1.example.test'].map((host) => ({ host }));
    for (const open of [...hosts, { hostNames: ['station.test'] }, { trustedProxies: ['127.0.0.1'] }]) {
      expect(httpSchema.safeParse(open).error.message).toContain('set a password or token');
      expect(httpSchema.safeParse({ ...open, token }).success).toBe(true);
    }
    expect(httpSchema.safeParse({ password: '' }).success).toBe(false);
  });

  it('are checked again on starting, and a port in use is named', async () => {
    const { station, url } = await served();
    const config = httpSchema.parse({ port: Number(new URL(url).port) });
    await expect(serve(station, { ...config, hostNames: ['station.test'] })).rejects.toThrow('set a password');
    await expect(serve(station, config)).rejects.toThrow('the port is in use');
  });
});

describe('a login', () => {
  it('is needed for every route but a few', async () => {
    const { call, url } = await served({ password, token });
    const open = [];
    for (const [path, methods] of Object.entries((await call('/api/openapi.json')).json.paths)) {
      for (const method of Object.keys(methods)) {
        if ((await call(path.replace(/[{}]/g, ''), { method })).status !== 401) open.push(path);
      }
    }
    expect(open.sort()).toEqual(['health', 'login', 'logout', 'openapi.json', 'session'].map((name) => `/api/${name}`));
    expect((await call('/%61pi/status')).status).toBe(401);
    expect((await call('/api/status', { method: 'HEAD' })).status).toBe(401);
    expect([await upgradeStatus(url, {}), await upgradeStatus(url, bearer(token))]).toEqual([401, 101]);
  });

  it('gives a cookie that outlasts a restart, but not a logout or a new password', async () => {
    let station = await served({ password });
    const { folder } = station;
    const restart = async (password) => {
      await station.close();
      station.store.close();
      station = await served({ password, port: Number(new URL(station.url).port) }, { folder });
    };
    const statusWith = async (reply) => (await station.call('/api/status', cookieOf(reply))).status;
    expect((await station.call('/api/session')).json).toMatchObject({ loginRequired: true, loggedIn: false });
    const [first, second] = [await logIn(station.call, password), await logIn(station.call, password.normalize('NFD'))];
    expect(first.headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Strict/);
    await station.call('/api/logout', { method: 'POST', ...cookieOf(first) });
    await restart(password);
    expect([await statusWith(first), await statusWith(second)]).toEqual([401, 200]);
    await restart('another password');
    expect(await statusWith(second)).toBe(401);
  });

  it('allows ten wrong tries, by either way in, and then not even a right one', async () => {
    const { call, logged } = await served({ password, token });
    const session = cookieOf(await logIn(call, password));
    for (let count = 0; count < 12; count++) expect((await call('/api/status', bearer(token))).status).toBe(200);
    const tries = Array.from({ length: 15 }, (_, place) =>
      // With no trusted proxy, this header is not believed.
      place % 2
        ? logIn(call, 'mistyped', { 'x-forwarded-for': `127.0.0.${place}` })
        : call('/metrics', bearer('mistyped')),
    );
    expect((await Promise.all(tries)).filter(({ status }) => status === 401)).toHaveLength(10);
    expect(await logIn(call, password)).toMatchObject({ status: 429, headers: { 'retry-after': expect.any(String) } });
    expect((await call('/api/status', bearer(token))).status).toBe(429);
    expect((await call('/api/status', session)).status).toBe(200);
    expect(logged.join()).not.toContain('mistyped');
  });
});

it('refuses other origins and unknown host names', async () => {
  const { call, url } = await served();
  const { port } = new URL(url);
  const statusWith = async (headers) => (await call('/api/status', { headers })).status;
  for (const headers of [
    { origin: url },
    { host: `localhost:${port}` },
    { host: `[::1]:${port}` },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' },
  ]) {
    expect(await statusWith(headers)).toBe(200);
  }
  for (const headers of [
    { origin: 'http://elsewhere.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'image' },
    { host: `rebound.test:${port}`, origin: `http://rebound.test:${port}` },
    { host: `rebound.test:${port}`, 'x-forwarded-host': 'localhost' },
  ]) {
    expect(await statusWith(headers)).toBe(403);
    expect(await upgradeStatus(url, { headers })).toBe(403);
  }
  expect(await upgradeStatus(url, { origin: url })).toBe(101);
  expect((await call('/api/status')).headers).toMatchObject({
    'content-security-policy': expect.stringContaining("default-src 'self'"),
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'same-origin',
    'cache-control': 'no-store',
  });
});

it('works behind a reverse proxy, and counts its clients apart', async () => {
  const { call } = await served({ password, hostNames: ['Station.test'], trustedProxies: ['127.0.0.1'] });
  const from = (client) => ({
    origin: 'https://station.test',
    'x-forwarded-host': 'station.test',
    'x-forwarded-proto': 'https',
    'x-forwarded-for': client,
  });
  for (let count = 0; count < 10; count++) await logIn(call, 'mistyped', from('127.0.0.8'));
  expect((await logIn(call, password, from('127.0.0.8'))).status).toBe(429);
  expect((await logIn(call, password, from('127.0.0.9'))).headers['set-cookie'][0]).toContain('Secure');
});

it.skipIf(spawnSync('openssl', ['version']).status !== 0)('serves HTTPS (needs openssl)', async () => {
  const folder = newFolder();
  const [certificateFile, keyFile] = [join(folder, 'certificate.pem'), join(folder, 'key.pem')];
  const subject = '-subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  const args = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 ${subject}`.split(' ');
  execFileSync('openssl', [...args, '-out', certificateFile, '-keyout', keyFile], { stdio: 'pipe' });
  const { url } = await served({ tls: { certificateFile, keyFile } });
  const [reply] = await once(request(`${url}/api/health`, { ca: readFileSync(certificateFile) }).end(), 'response');
  expect(reply.resume().statusCode).toBe(200);
  await expect(served({ tls: { certificateFile, keyFile: certificateFile } })).rejects.toThrow('not a PEM certificate');
});
