import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { drone, saveSound, wind } from '../acoustic/sounds.js';
import { scratchFolder } from '../sources/media.js';

const at = scratchFolder();
const MAIN = join(import.meta.dirname, '../../dist/cli/main.js');
const lapwing = (...args) => spawnSync(process.execPath, [MAIN, ...args], { cwd: at(), encoding: 'utf8' });

let demo = { stdout: '' };
beforeAll(() => {
  demo = lapwing('demo');
  saveSound(at('wind.wav'), wind(6));
  saveSound(at('buzz.wav'), drone(6));
});

it('the demo is one incident of four sensors, on one timeline', () => {
  expect(demo.stdout).toContain('Drone detected. 1 incident.');
  expect(demo.stdout).toContain('Other tracks: 2 birds');
  const report = readFileSync(at('lapwing-demo/simulated-flight.report.html'), 'utf8');
  const [timeline] = /aria-label="Timeline".*?<\/section>/s.exec(report);
  for (const sensor of ['thermal', 'visible', 'audio', 'rf']) {
    expect(demo.stdout).toMatch(new RegExp(`^ {4}${sensor}\\b.*, drone [01]\\.\\d\\d for`, 'm'));
    expect(timeline).toMatch(new RegExp(`aria-label="${sensor}: drone"[^>]*><path d="[^"]*V\\dh1`));
  }
});

it('a higher sensitivity alerts sooner', () => {
  const alertedAt = (level) =>
    JSON.parse(/^.*"incident".*$/m.exec(lapwing('detect', 'buzz.wav', '--json', '--sensitivity', level).stdout)[0])
      .alerted;
  expect(alertedAt('1')).toBeLessThan(alertedAt('0'));
  expect(lapwing('detect', 'buzz.wav', '--sensitivity', '2').stderr).toContain('a number from 0 to 1');
});

describe('a manifest of scenes', () => {
  const scored = (text, ...flags) => {
    writeFileSync(at('scenes.yaml'), text);
    return lapwing('scenarios', 'scenes.yaml', ...flags);
  };

  it('is scored for each mix of sensors, as Windows saves it', () => {
    const lines = [
      '\uFEFFscenes:',
      '  - thermal: lapwing-demo\\simulated-flight.mp4',
      '    audio: { file: wind.wav, offset: 2 }',
      '    flights: [[2, 10]]',
      '  - { name: mower, audio: buzz.wav, flights: [] }',
    ];
    const { rows } = JSON.parse(scored(lines.join('\r\n'), '--json', '--out', 'scores').stdout);
    const totals = rows.filter(({ scenario, fusion }) => scenario === null && fusion === 'default');
    expect(
      totals.map(({ sensors, detected, falseIncidents }) => [sensors.join(), detected, falseIncidents.length]),
    ).toEqual([
      ['thermal', 1, 0],
      ['audio', 0, 1],
      ['thermal,audio', 1, 1],
    ]);
    expect(existsSync(at('scores/reliability.svg'))).toBe(true);
    expect(scored(lines.join('\n')).stdout).toMatch(/With a drone +1\/1 +0\/1 +1\/1.*mower: audio: rotor sound/s);
  });

  it.each([
    ['scenes: [{ audio: wind.wav }]', 'scenes.0.flights: list each flight'],
    ['scenes: [{ flights: [] }]', 'name a file for one of'],
    ['scenes: [{ audio: gone.wav, flights: [] }]', 'scenes.0.audio: gone.wav: no such file'],
    ['scenes: [{ audio: wind.wav, flights: [[5, 2]] }]', 'it ends before it starts'],
    ['scenes: [{ audio: wind.wav, thermal: scenes.yaml, flights: [] }]', 'scenes.yaml: not a'],
  ])('is refused with the cause: %s', (text, cause) => {
    expect(scored(text)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(cause) });
  });
});
