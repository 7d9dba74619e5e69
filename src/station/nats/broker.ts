// Keeps a connection to the broker for ever. Each connection is used from a clean start, so none has state to mend.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, credsAuthenticator, type NatsConnection, type NodeConnectionOptions } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { InputError } from '../../core/errors.js';
import { endpointOf } from '../outputs/endpoint.js';
import type { BrokerConfig } from './config.js';

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;

/** Runs until the connection closes. To throw is to ask for a new connection. */
export type Session = (connection: NatsConnection) => Promise<void>;

export class Broker {
  private readonly options: NodeConnectionOptions;
  private readonly origin: string;
  private readonly stop = new AbortController();
  private connection: NatsConnection | undefined;
  private running: Promise<void> | undefined;
  private problem: string | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(
    config: BrokerConfig,
    name: string,
    private readonly log: Logger,
  ) {
    const { origin, host, username, password, tls } = endpointOf(config);
    this.origin = origin;
    this.options = {
      servers: new URL(config.url).host,
      name: `lapwing ${name}`,
      // With a prefix of its own, a node can be denied the replies to others.
      inboxPrefix: `_INBOX.${name}`,
      user: username,
      pass: password,
      token: config.token,
      authenticator: config.credentialsFile ? credsAuthenticator(readCredentials(config.credentialsFile)) : undefined,
      // These pass through to Node's TLS, which needs the host to check a certificate against an IP address.
      ...(tls && { tls: { ...tls, host } as NodeConnectionOptions['tls'] }),
      reconnect: false,
      noAsyncTraces: true,
      timeout: 5000,
      pingInterval: 3000,
    };
  }

  warnings(): string[] {
    return this.problem === undefined ? [] : [this.problem];
  }

  start(session: Session): void {
    this.running = this.run(session);
  }

  /** A session calls this once it has shown that it can do its job. */
  noteWorking(): void {
    if (this.problem !== undefined) this.log.warn(`NATS at ${this.origin} works again.`);
    this.problem = undefined;
    this.retryMs = FIRST_RETRY_MS;
  }

  async close(): Promise<void> {
    this.stop.abort();
    // An attempt that is still connecting starts no session, and is not waited for.
    if (this.connection) await Promise.all([this.connection.close(), this.running]);
  }

  private async run(session: Session): Promise<void> {
    const { signal } = this.stop;
    while (!signal.aborted) {
      const fault = (await this.attempt(session).catch((error) => error)) as Error | undefined;
      if (signal.aborted) return;
      const problem = `NATS at ${this.origin}: ${fault?.message || 'the connection closed'}`;
      if (problem !== this.problem) this.log.warn(problem);
      this.problem = problem;
      await sleep(this.retryMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => {});
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    }
  }

  /** Gives the fault that closed the connection, if the client knows of one. */
  private async attempt(session: Session): Promise<unknown> {
    const connection = await connect(this.options);
    this.connection = connection;
    try {
      if (!this.stop.signal.aborted) await session(connection);
    } finally {
      await connection.close();
      this.connection = undefined;
    }
    return connection.closed();
  }
}

function readCredentials(path: string): Buffer {
  try {
    const bytes = readFileSync(path);
    credsAuthenticator(bytes)('nonce');
    return bytes;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`${path}: cannot be read as a NATS credentials file${code ? ` (${code})` : ''}`);
  }
}
