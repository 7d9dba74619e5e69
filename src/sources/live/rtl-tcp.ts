// The client's side of rtl_tcp: a greeting of 12 bytes, then samples. A command is a byte and a big-endian number.
import { connect } from 'node:net';
import { InputError } from '../../core/errors.js';

export interface Tuning {
  readonly rateHz: number;
  readonly centreHz: number | undefined;
  readonly gainDb: number | undefined;
}

const GREETING = { start: 'RTL0', byteCount: 12 };
const COMMAND = { frequency: 1, rate: 2, manualGain: 3, gainTenthsDb: 4 };

export async function* rtlTcpBytes(
  host: string,
  port: number,
  { rateHz, centreHz, gainDb }: Tuning,
): AsyncGenerator<Buffer, void> {
  const socket = connect(port, host);
  const send = (command: number, value: number): void => {
    const bytes = Buffer.alloc(5, command);
    bytes.writeUInt32BE(Math.round(value), 1);
    socket.write(bytes);
  };
  let greeting = Buffer.alloc(0);
  for await (const bytes of socket as AsyncIterable<Buffer>) {
    if (greeting.length >= GREETING.byteCount) {
      yield bytes;
      continue;
    }
    greeting = Buffer.concat([greeting, bytes]);
    if (!GREETING.start.startsWith(greeting.toString('latin1', 0, 4))) throw new InputError('is not an rtl_tcp server');
    if (greeting.length < GREETING.byteCount) continue;
    send(COMMAND.rate, rateHz);
    if (centreHz !== undefined) send(COMMAND.frequency, centreHz);
    send(COMMAND.manualGain, gainDb === undefined ? 0 : 1);
    if (gainDb !== undefined) send(COMMAND.gainTenthsDb, 10 * gainDb);
    yield greeting.subarray(GREETING.byteCount);
  }
}
