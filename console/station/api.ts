import type { ErrorReply } from '../../src/station/http/wire.js';

export const UNREACHABLE = 'The station cannot be reached.';
const TIMEOUT_MS = 15_000;

/** Rejects with words for the operator. */
export async function ask(path: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(path, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  throw refusal(response.status, await response.json().catch(() => null));
}

/** A proxy in front of the station answers with no JSON. */
export function refusal(status: number, reply: ErrorReply | null): Error {
  return new Error(reply?.error ?? `The station answered with status ${status}.`);
}

export async function get<Reply>(path: string, timeoutMs = TIMEOUT_MS): Promise<Reply> {
  return (await ask(path, { signal: AbortSignal.timeout(timeoutMs) })).json();
}

export function send(method: 'POST' | 'PUT', path: string, body?: object): Promise<Response> {
  const content = body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return ask(path, { method, signal: AbortSignal.timeout(TIMEOUT_MS), ...content });
}

/** Leaves out the fields that are empty. */
export function withQuery(path: string, fields: Readonly<Record<string, string | number | undefined>>): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== '');
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return query === '' ? path : `${path}?${query}`;
}

export const incidentPath = (id: string): string => `/api/incidents/${encodeURIComponent(id)}`;
export const areasPath = (source: string): string => `/api/sources/${encodeURIComponent(source)}/areas`;
