import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { saveSound, silence, wind } from '../../acoustic/sounds.js';
import { emptySky, saveClip } from '../../pipeline/clips.js';
import { freePort, lacks, startMediaMtx } from '../../servers.js';
import { scratchFolder } from '../../sources/media.js';
import { MAIN } from '../watch-process.js';
import { pour, publish, serveRtlTcp, serveTcp } from './rig.js';
import { radioNoise, unsigned } from './sensed.js';

const at = scratchFolder();
const noise = radioNoise(2 ** 18);

async function doctor(args, feed = (stdin) => stdin.end()) {
  const child = spawn(process.execPath, [MAIN, 'doctor', ...args]);
  feed(child.stdin);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { lines: stdout.trimEnd().split('\n'), stderr, status };
}

describe.concurrent('lapwing doctor', () => {
  it.skipIf(lacks('mediamtx'))(
    'says what is wrong with each stream, and shows no password',
    async ({ onTestFinished }) => {
      const authInternalUsers = [
        { user: 'any', permissions: [{ action: 'publish' }] },
        { user: 'admin', pass: 'hunter@2', permissions: [{ action: 'read' }] },
      ];
      const server = await startMediaMtx({ authInternalUsers });
      onTestFinished(() => server.stop());
      await publish(server, saveClip(at('sky.mp4'), emptySky(10)), ['sky']);
      await publish(server, saveClip(at('frozen.mp4'), Array(10).fill(emptySky(1)[0])), ['frozen']);
      await publish(server, saveSound(at('wind.m4a'), wind(2)), ['wind']);
      const url = (path, password = 'hunter%402', port = server.port) =>
        `rtsp://admin:${password}@127.0.0.1:${port}/${path}`;
      const cameras = [
        url('sky'),
        url('sky', 'hunter3'),
        url('skye'),
        url('wind'),
        url('frozen'),
        url('sky', 'hunter4', await freePort()),
      ];
      const { lines, stderr, status } = await doctor([
        ...cameras.flatMap((one) => ['--thermal', one]),
        '--audio',
        url('wind'),
        '--audio',
        url('sky'),
      ]);
      const expected = [
        /^ok +thermal +96x64 at/,
        /FAULT.*wrong or missing user name or password/,
        /no such path/,
        /has no video/,
        /frozen/,
        /refused/,
        /^ok +audio +sound is coming/,
        /has no sound/,
      ];
      expect(lines).toEqual(expected.map((words) => expect.stringMatching(words)));
      expect(`${lines}${stderr}`).not.toContain('hunter');
      expect([status, stderr]).toEqual([1, 'lapwing: 6 of 8 sources cannot detect a drone\n']);
    },
  );

  it('says what is wrong with files, devices and radios', async ({ onTestFinished }) => {
    const [dead, other] = [
      await serveRtlTcp(new Uint8Array(2 ** 18).fill(128)),
      await serveTcp((socket) => socket.write('SSH-2.0\r\n')),
    ];
    onTestFinished(() => [dead, other].forEach((server) => void server.close()));
    writeFileSync(at('unsigned.iq'), unsigned(noise));
    const radio = { sensor: 'rf', rateHz: 5e5, frequencyHz: 868e6 };
    const cases = [
      [{ sensor: 'thermal', input: 'missing.mp4' }, /missing\.mp4: no such file/],
      [
        { sensor: 'thermal', input: saveClip(at('black.mp4'), Array(10).fill(new Uint8Array(96 * 64))), loop: true },
        /blank/,
      ],
      [{ sensor: 'audio', input: saveSound(at('silence.wav'), silence(1)), loop: true }, /silent/],
      [{ sensor: 'thermal', input: at('silence.wav') }, /holds no video/],
      [{ sensor: 'thermal', input: 'device:/no/such/camera' }, /no such device/],
      [{ ...radio, input: 'unsigned.iq', rfFormat: 'ci8' }, /look unsigned; try cu8/],
      [{ ...radio, input: dead.url }, /only zeros/],
      [{ ...radio, input: `rtl_tcp://127.0.0.1:${other.port}` }, /not an rtl_tcp server/],
      [{ ...radio, input: '-', rfFormat: 'ci8', rateHz: 20e6 }, /under half of the 20 MS\/s/],
    ];
    writeFileSync(
      at('site.yaml'),
      JSON.stringify({ sources: cases.map(([source], place) => ({ ...source, name: `s${place}` })) }),
    );
    const { lines } = await doctor([at('site.yaml')], (stdin) => pour(stdin, new Uint8Array(noise.buffer), 1e6));
    expect(lines).toEqual(cases.map(([, words]) => expect.stringMatching(words)));
  });

  it('passes a radio on standard input', async () => {
    const flags = ['--rf', '-', '--rf-format', 'ci8', '--rate', '5e5'];
    const result = await doctor(flags, (stdin) => pour(stdin, new Uint8Array(noise.buffer), 1e6));
    expect(result).toEqual({ lines: [expect.stringMatching(/^ok +rf +samples are coming/)], stderr: '', status: 0 });
  });
});
