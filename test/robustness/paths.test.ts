import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openVideo } from '../../src/sources/video.js';
import { analyse } from '../../src/station/http/analyse.js';
import { ffmpeg, scratchFolder } from '../sources/media.js';
import { until, writeFlight } from '../station/watch-process.js';
import { isWindows, lapwing, start } from './command.js';

const at = scratchFolder();
const flight = await writeFlight(at('flight.mp4'), 1);

describe('an awkward path', () => {
  const name = isWindows ? '-été 100%d' : '-été http:100%d [1]';
  const inFolder = { cwd: at() };
  mkdirSync(at(name, 'gt'), { recursive: true });
  copyFileSync(flight, at(name, `${name}.mp4`));
  writeFileSync(at(name, 'gt', 'gt.txt'), Array.from({ length: 15 }, (_, n) => `${n + 1},1,80,120,16,10\n`).join(''));
  writeFileSync(at(name, 'gt', 'labels.txt'), 'drone\n');
  writeFileSync(
    at(`${name}.yaml`),
    JSON.stringify({ scenes: [{ thermal: `${name}/${name}.mp4`, flights: [[0, 1]] }] }),
  );

  it.each([
    ['detect', name, `${name}.annotated.mp4`],
    ['evaluate', name, 'all.figures.json'],
    ['scenarios', `${name}.yaml`, 'scenarios.json'],
  ])('works in %s', async (command, input, output) => {
    expect(await lapwing([command, '--out', `${name} ${command}`, '--', input], inFolder)).toMatchObject({
      status: 0,
      stderr: '',
    });
    expect(readdirSync(at(`${name} ${command}`))).toContain(output);
  });

  it('works in train', async () => {
    const args = ['train', '--sensor', 'thermal', '--fine-tune', '--steps', '1', '--out', `${name}.onnx`, '--', name];
    expect(await lapwing(args, inFolder)).toMatchObject({ status: 0 });
    expect(readdirSync(at())).toContain(`${name}.onnx`);
  });

  it('works in watch', async () => {
    const args = ['watch', '--thermal', `${name}/${name}.mp4`, '--data', `${name} data`, '--port', '0'];
    const { child, said, ended } = start(args, inFolder);
    await until(() => said.stdout.includes('played to its end') || child.exitCode).finally(() => child.kill());
    expect((await ended).stdout).toContain('thermal: seeing');
    expect(readdirSync(at(`${name} data`))).toContain('lapwing.sqlite');
  });

  it.each(['pgm', 'bmp'])('is no pattern of .%s files', async (kind) => {
    copyFileSync(ffmpeg(['-i', flight, '-frames:v', '1'], at(`still.${kind}`)), at(`${name}.${kind}`));
    const still = await openVideo(at(`${name}.${kind}`));
    await still.close();
    expect(still.width).toBe(320);
  });
});

describe('a file that names others', () => {
  /** Each would give the flight, or reach the listener, if it were followed. */
  async function saveLures() {
    const connections = [];
    const listener = createServer((socket) => connections.push(socket.destroy())).listen(0, '127.0.0.1');
    await once(listener, 'listening');
    onTestFinished(() => void listener.close());
    const { port } = listener.address();
    const playlist = (target) => `#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n${target}\n#EXT-X-ENDLIST\n`;
    const lures = {
      'concat.mp4': 'ffconcat version 1.0\nfile flight.mp4\n',
      'local.m3u8': playlist('flight.mp4'),
      'remote.m3u8': playlist(`http://127.0.0.1:${port}/a.ts`),
      'remote.avi': playlist(`http://127.0.0.1:${port}/a.ts`),
      'remote.mpd': `<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011" type="static"><Period><AdaptationSet mimeType="video/mp4"><Representation><BaseURL>http://127.0.0.1:${port}/a.mp4</BaseURL></Representation></AdaptationSet></Period></MPD>`,
      'drawing.png': '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="256"><image href="real.png"/></svg>',
    };
    for (const [name, content] of Object.entries(lures)) writeFileSync(at(name), content);
    return { names: Object.keys(lures), connections };
  }
  ffmpeg(['-i', flight, '-frames:v', '1'], at('real.png'));

  it('is refused by detect', async () => {
    const { names, connections } = await saveLures();
    const { stdout } = await lapwing(['detect', '--json', '--jobs', '1', ...names], {
      cwd: at(),
    });
    expect(stdout.match(/(?<="type":")\w+/g)).toEqual(names.map(() => 'error'));
    expect(connections).toEqual([]);
  });

  it('is refused by watch', async () => {
    const { names, connections } = await saveLures();
    const sources = [...names.slice(0, 2).flatMap((name) => ['--thermal', name]), '--audio', 'remote.m3u8'];
    const { child, said, ended } = start(['watch', ...sources, '--data', 'lured', '--port', '0'], { cwd: at() });
    const refusals = () => (said.stdout + said.stderr).match(/playlists are never followed/g)?.length;
    await until(() => refusals() >= 3 || child.exitCode).finally(() => child.kill());
    expect((await ended).stdout).not.toContain(': seeing');
    expect([refusals() >= 3, connections]).toEqual([true, []]);
  });

  it('is refused as an upload', async () => {
    const { connections } = await saveLures();
    const job = { folder: at(), fileName: 'remote.m3u8', settings: {}, signal: new AbortController().signal };
    await expect(analyse(job)).rejects.toThrow('playlists are never followed');
    expect(connections).toEqual([]);
  });
});
