import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addressOf } from '../../../src/sources/live/address.js';
import { causeOf } from '../../../src/sources/live/complaints.js';
import { inputArguments } from '../../../src/sources/live/input-arguments.js';
import { labelOf } from '../../../src/sources/live/origin.js';
import { redact } from '../../../src/sources/live/redact.js';

it.each([
  ['RTSP://a:b@127.0.0.1/x', 'thermal', { kind: 'rtsp', url: 'rtsp://a:b@127.0.0.1/x' }],
  ['rtl_tcp://[::1]', 'rf', { kind: 'rtl_tcp', host: '::1', port: 1234 }],
  ['device:hw:1,0', 'audio', { kind: 'device', name: 'hw:1,0' }],
  ['/dev/video2', 'visible', { kind: 'device', name: '/dev/video2' }],
  ['C:\\sky\\a.mp4', 'thermal', { kind: 'path', path: 'C:\\sky\\a.mp4' }],
  ['concat:a|b', 'thermal', { kind: 'path', path: 'concat:a|b' }],
])('reads %s', (input, sensor, address) => expect(addressOf(input, sensor)).toEqual(address));

it.each([
  ['file:///a.mp4', 'thermal', 'must start with'],
  ['rtsp://127.0.0.1/a', 'rf', 'radio samples come from'],
  ['rtl_tcp://127.0.0.1', 'audio', 'radio samples only'],
  ['rtsp://admin:12/34@127.0.0.1/a', 'thermal', '%2F'],
])('refuses %s', (input, sensor, words) => expect(() => addressOf(input, sensor)).toThrow(words));

it('shows no part of a password, whatever it holds', () => {
  const middle = fc.string({ unit: fc.constantFrom(...'@:/?#%&=[]$1a\\\'"') });
  const check = (between) => {
    const url = `rtsp://admin:SECRET${between}SECRET@127.0.0.1:554/a?token=SECRET`;
    const said = [redact(`Opening '${url}': failed`)];
    try {
      const origin = addressOf(url, 'thermal');
      said.push(labelOf(origin), causeOf(origin, 'video', '', `${url}: odd, and SECRET${between}SECRET is wrong`));
    } catch (error) {
      said.push(error.message);
    }
    expect(said.join()).not.toMatch(/secret/i);
  };
  fc.assert(fc.property(middle, check), { seed: 1, numRuns: 500 });
  expect(redact('at http://u:p@h/a?pwd=1, rtsp://h/user=u&password=p&x')).toBe(
    'at http://h/a, rtsp://h/user=u&password=***&x',
  );
});

it.each([
  ['linux', 'video', '0', '-f v4l2 -i /dev/video0'],
  ['linux', 'sound', 'hw:1', '-f alsa -i hw:1'],
  ['darwin', 'video', '0', '-framerate 30 -f avfoundation -i 0:none'],
  ['darwin', 'sound', 'USB Audio', '-f avfoundation -i none:USB Audio'],
  ['win32', 'video', 'Boson', '-f dshow -i video=Boson'],
  ['win32', 'sound', 'Mic (USB)', '-f dshow -i audio=Mic (USB)'],
])('names a device on %s for %s', (platform, wanted, name, ending) => {
  expect(inputArguments({ kind: 'device', name }, wanted, {}, platform).args.join(' ').slice(-ending.length)).toBe(
    ending,
  );
});
