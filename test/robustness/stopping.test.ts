// `detect` is stopped in these ways beside its other tests.
import { execFileSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { ffmpeg, scratchFolder } from '../sources/media.js';
import { until, writeFlight } from '../station/watch-process.js';
import { isWindows, lapwing, start } from './command.js';

const at = scratchFolder();
const filesIn = (folder) =>
  readdirSync(at(folder), { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? entry.name : [],
  );

const flight = await writeFlight(at('flight.mp4'), 1);
for (const [name, repeats] of Object.entries({ short: 0, long: 300 })) {
  mkdirSync(at(name, 'gt'), { recursive: true });
  ffmpeg(['-stream_loop', `${repeats}`, '-i', flight, '-c', 'copy'], at(name, 'a.mp4'));
  const rows = Array.from({ length: 15 }, (_, n) => `${n + 1},1,80,120,16,10\n`);
  writeFileSync(at(name, 'gt', 'gt.txt'), rows.join(''));
  writeFileSync(at(name, 'gt', 'labels.txt'), 'drone\n');
  writeFileSync(at(`${name}.yaml`), `scenes: [{ thermal: ${name}/a.mp4, flights: [[0, 1]] }]`);
}
const argumentsOf = (command, data, out) =>
  ({
    demo: ['demo', '--out', out],
    scenarios: ['scenarios', `${data}.yaml`, '--out', out],
    evaluate: ['evaluate', data, '--sensor', 'thermal', '--out', out],
    train: [
      'train',
      'thermal',
      data,
      '--fine-tune',
      '--steps',
      data === 'long' ? '9999' : '1',
      '--out',
      `${out}/m.onnx`,
    ],
  })[command];

function runsFfmpeg({ pid }) {
  const processes = execFileSync('ps', ['-A', '-o', 'pgid=,comm='], { encoding: 'utf8' });
  return new RegExp(`^ *${pid} .*ffmpeg`, 'm').test(processes);
}

describe.skipIf(isWindows)('nothing is left running or half written', () => {
  it.each(['demo', 'scenarios', 'evaluate'])('when %s gets Ctrl-C', async (command) => {
    const { child, ended } = start(argumentsOf(command, 'long', `${command}-stopped`), { cwd: at() });
    await until(() => runsFfmpeg(child) || child.exitCode);
    await sleep(300);
    process.kill(-child.pid, 'SIGINT');
    expect(await ended).toMatchObject({ status: 130, stderr: '', leftRunning: false });
    expect(filesIn(`${command}-stopped`).filter((name) => !/^simulated-flight[\w-]*\.(mp4|wav)$/.test(name))).toEqual(
      [],
    );
  });

  it('when train gets Ctrl-C, but for a checkpoint', async () => {
    const args = argumentsOf('train', 'long', 'train-stopped').with(2, 'short');
    const { child, said, ended } = start(args, { cwd: at() });
    await until(() => said.stderr.includes('reading') || child.exitCode);
    process.kill(-child.pid, 'SIGINT');
    expect(await ended).toMatchObject({ status: 130, leftRunning: false });
    expect(filesIn('train-stopped').filter((name) => !/^patches-\d$/.test(name))).toEqual([]);
  });

  it.each(['demo', 'scenarios'])("when %s's pipe is closed", async (command) => {
    const { child, ended } = start(argumentsOf(command, 'short', `${command}-piped`), { cwd: at() });
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 141, stderr: '', leftRunning: false });
    expect(filesIn(`${command}-piped`).join()).not.toMatch(/partial|tmp/);
  });

  // A limit on the size of files fails each write as a full disk does, once its signal is made harmless.
  const onFullDisk = {
    launcher: ['sh', '-c', 'ulimit -f 1 && exec "$@"', 'sh'],
    nodeFlags: ['--import', 'data:text/javascript,process.on("SIGXFSZ",()=>{})'],
  };
  it.each(['demo', 'scenarios', 'evaluate', 'train'])('when %s fills the disk', async (command) => {
    const ending = await lapwing(argumentsOf(command, 'short', `${command}-full`), { cwd: at(), ...onFullDisk });
    expect(ending).toMatchObject({ status: 1, leftRunning: false });
    expect(ending.stderr).toMatch(new RegExp(`^lapwing: .*${command}-full.*: cannot (be )?writ.*\n$`, 'm'));
    expect(filesIn(`${command}-full`)).toEqual([]);
  });
});

describe.skipIf(isWindows)('a named pipe', () => {
  const pipe = (name) => {
    execFileSync('mkfifo', [at(name)]);
    return name;
  };

  it('can be interrupted when it has stalled, or has no writer yet', async () => {
    const pipes = ['stalled.bin', 'unwritten.bin', 'unwritten.mp4'].map(pipe);
    const writer = openSync(at('stalled.bin'), 'r+');
    const args = ['detect', ...pipes, '--jobs', '3', '--rf-format', 'ci8', '--rate', '1e6', '--out', 'stalled'];
    const { child, ended } = start(args, { cwd: at() });
    await until(() => runsFfmpeg(child) || child.exitCode);
    await sleep(1000);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ status: 130, stderr: '', leftRunning: false });
    closeSync(writer);
  });

  it('is refused where only a file will do', async () => {
    writeFileSync(at(pipe('a.sigmf-meta').replace('meta', 'data')), 'iq');
    const { stderr } = await lapwing(['detect', '--jobs', '1', pipe('a.png'), pipe('a.pgm'), 'a.sigmf-data'], {
      cwd: at(),
    });
    expect(stderr.match(/must be a file, not a pipe/g)).toHaveLength(3);
  });
});
