// biome-ignore-all lint/suspicious/noTemplateCurlyInString: site files name their secrets so
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { siteOf } from '../../../src/cli/site-flags.js';
import { InputError } from '../../../src/core/errors.js';
import { readSite } from '../../../src/station/site/load.js';
import { siteJsonSchema } from '../../../src/station/site/schema.js';
import { scratchFolder } from '../../sources/media.js';

const at = scratchFolder();
const DOCS = join(import.meta.dirname, '../../../docs');
const SOURCES = 'sources:\n  - name: gate\n    sensor: thermal\n    input: rtsp://camera/1\n';
mkdirSync(at('etc'));
afterEach(() => vi.unstubAllEnvs());

function save(text) {
  writeFileSync(at('etc', 'site.yaml'), text);
  return at('etc', 'site.yaml');
}
const read = (text, environment = {}) => readSite(save(text), environment);
const faultOf = async (reading) => {
  const error = await reading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).not.toContain('\n');
  return error.message.replace(at('etc', 'site.yaml'), 'site.yaml');
};

it('publishes the schema that it checks by (`npm run schema` rewrites it)', () => {
  expect(JSON.parse(readFileSync(join(DOCS, 'site.schema.json'), 'utf8'))).toEqual(siteJsonSchema());
});

it.each(['site-file.md', 'nodes.md'])('takes the examples in %s', async (page) => {
  const examples = [...readFileSync(join(DOCS, page), 'utf8').matchAll(/```yaml\r?\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, text] of examples) {
    const names = [...text.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, 'a-long-enough-secret']);
    await expect(read(text, Object.fromEntries(names))).resolves.toHaveProperty('http.port');
  }
});

it('finds files from the site file, and leaves URLs, devices and standard input alone', async () => {
  const site = await read(`models: [models/own.onnx]
sources:
  - { name: a, sensor: thermal, input: 'clips\\a b.mp4' }
  - { name: b, sensor: audio, input: 'device:hw:1' }
  - { name: c, sensor: rf, input: '-' }
outputs:
  webhooks: [{ url: 'https://example.org/a', tls: { caFile: ../ca.pem } }]`);
  expect(site.sources.map(({ input }) => input)).toEqual([at('etc', 'clips', 'a b.mp4'), 'device:hw:1', '-']);
  expect([site.data, ...site.models]).toEqual([at('etc', 'lapwing-data'), at('etc', 'models', 'own.onnx')]);
  expect(site.outputs.webhooks[0].tls.caFile).toBe(at('ca.pem'));
});

it('types each value by its key, so that text stays as it was written', async () => {
  const site = await read(
    'name: 007\nstoreSound: Yes\nretention:\nhttp: { port: "${PORT}", password: 012345e78 }\n' +
      'sources:\n  - &radio { name: no, sensor: rf, input: "-", rateHz: 20e6 }\n  - { <<: *radio, name: 2, input: b }',
    { PORT: '9001' },
  );
  expect(site).toMatchObject({ name: '007', storeSound: true, http: { port: 9001, password: '012345e78' } });
  expect(site.sources).toMatchObject([{ name: 'no' }, { name: '2', rateHz: 20e6 }]);
});

it.each([
  ['a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['no-break spaces and a capital', (text) => text.replaceAll(' ', '\u00a0').replace('thermal', 'Thermal')],
  ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ['trailing spaces and no last newline', (text) => text.replaceAll('\n', ' \t\n').trimEnd()],
  ['document markers and comments', (text) => `# site\n---\n${text}...\n`],
])('reads the same with %s', async (_, resave) => {
  const text = `name: Café\n${SOURCES}`;
  expect(await read(resave(text))).toEqual(await read(text));
});

describe('secrets', () => {
  it('fills them in without reading them as YAML, and encodes them inside a URL', async () => {
    const secret = 'p@ss/#: "${x}\n$&';
    const site = await read(`name: $\${A}\nhttp:\n  password: \${A}\n${SOURCES.replace('//', '//admin:${A}@')}`, {
      A: secret,
    });
    expect([site.name, site.http.password]).toEqual(['${A}', secret]);
    expect(decodeURIComponent(new URL(site.sources[0].input).password)).toBe(secret);
  });

  it.each([
    'http:\n  port: ${A}',
    'http:\n  token: ${A}',
    'http:\n  password: *hunter2',
    'http:\n  password: !hunter2',
    'http:\n  password: @hunter2',
    'http:\n  password: |hunter2',
    'http:\n  password: "hunter2\\q"',
    'http:\n  password: [hunter2',
    'http: { password:hunter2 }',
    'http:\n  password:hunter2',
    '%hunter2\n---',
    'hub:\n  url: nats://me:hunter2@broker',
    'outputs:\n  webhooks:\n    - url: htp://me:hunter2@host',
  ])('echoes none in %j', async (text) => {
    expect(await faultOf(read(`${text}\n${SOURCES}`, { A: 'hunter2' }))).toMatch(/^site.yaml:\d(?!.*hunter2)/);
  });
});

it.each([
  [`${SOURCES}    lopo: true`, 'site.yaml:5: sources[0].lopo: there is no such key; did you mean "loop"?'],
  [`${SOURCES}    rate: 5`, 'did you mean "rateHz"?'],
  [`${SOURCES}store_sound: true`, 'site.yaml:5: store_sound: there is no such key; did you mean "storeSound"?'],
  [SOURCES.replace('input', 'url'), 'site.yaml:4: sources[0].url: there is no such key; did you mean "input"?'],
  [`${SOURCES}port: 80`, 'site.yaml:5: port: there is no such key; it belongs under http'],
  [SOURCES.replace('thermal', 'infrared'), 'site.yaml:3: sources[0].sensor: must be one of thermal, visible'],
  [SOURCES.replace(/ +input.*\n/, ''), 'site.yaml:2: sources[0].input: this is missing'],
  [`${SOURCES}sensitivity: 0,7`, 'site.yaml:5: sensitivity: must be a number'],
  [SOURCES + SOURCES.slice(9), 'site.yaml:5: sources[1].name: another source has this name'],
  [`${SOURCES}name: a\nname: b`, 'site.yaml:6: this key is given twice'],
  [`${SOURCES}http:\n\tport: 1`, 'site.yaml:6: indent with spaces'],
  [`${SOURCES}data: "C:\\data"`, 'site.yaml:5: a backslash'],
  [`${SOURCES}name: \${NAME}`, 'site.yaml:5: name: NAME is not set in the environment'],
  [`${SOURCES}http:\n  host: 0.0.0.0`, 'site.yaml:6: http.host: this opens the station to other machines'],
  ['# nothing yet', 'site.yaml: a site file holds keys and values'],
  [Buffer.from(`\ufeff${SOURCES}`, 'utf16le'), 'site.yaml: not UTF-8 text; save it as UTF-8'],
])('says where and what is wrong: %#', async (text, words) => {
  expect(await faultOf(read(text))).toContain(words);
});

it('refuses what is too large, too deep, or swells through aliases', async () => {
  expect(await faultOf(read(`${SOURCES}#${'x'.repeat(2 ** 17)}`))).toContain('up to 128 KiB');
  expect(await faultOf(read(`name: ${'['.repeat(20_000)}${']'.repeat(20_000)}`))).toContain('nested too deeply');
  const levels = Array.from({ length: 12 }, (_, level) => `k${level + 1}: &k${level + 1} [${`*k${level},`.repeat(9)}]`);
  expect(await faultOf(read(['k0: &k0 x', ...levels].join('\n')))).toMatch(/alias/);
  expect(await faultOf(read('sources: &loop [*loop]'))).toContain('sources[0]');
});

it('gives a site or one line, whatever is spliced into a file', async () => {
  const pieces = fc.array(fc.constantFrom(...':-[]{}&*!|>"\'#%?\n\t ,a1$', '<<', 'http', '__proto__'), {
    maxLength: 8,
  });
  const property = fc.asyncProperty(pieces, fc.nat(SOURCES.length), async (spliced, place) => {
    const reading = read(SOURCES.slice(0, place) + spliced.join('') + SOURCES.slice(place));
    await reading.catch(() => faultOf(reading));
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

describe('flags', () => {
  it('names sources after their sensors, and gives each radio its own tuning', async () => {
    const flags = { thermal: ['a', 'b'], rf: ['c', 'd'], rfFormat: ['cu8'], frequency: [868e6, 915e6] };
    expect((await siteOf(undefined, flags)).sources).toMatchObject([
      { name: 'thermal', input: 'a' },
      { name: 'thermal-2', input: 'b' },
      { name: 'rf', rfFormat: 'cu8', frequencyHz: 868e6 },
      { name: 'rf-2', rfFormat: 'cu8', frequencyHz: 915e6 },
    ]);
  });

  it("adds to a file's lists, replaces its other values, and takes secrets from the environment", async () => {
    vi.stubEnv('LAPWING_PASSWORD', 'long enough');
    vi.stubEnv('LAPWING_WEBHOOK_SECRET', 'shared');
    const path = save(
      `${SOURCES.replace('gate', 'thermal')}http: { port: 1 }\noutputs: { webhooks: [{ url: 'http://a', secret: own }] }`,
    );
    const site = await siteOf(path, { thermal: ['b'], port: 2, host: '0.0.0.0', webhook: ['http://b'] });
    expect(site.sources.map(({ name }) => name)).toEqual(['thermal', 'thermal-2']);
    expect(site.http).toMatchObject({ port: 2, password: 'long enough' });
    expect(site.outputs.webhooks.map(({ secret }) => secret)).toEqual(['own', 'shared']);
  });

  it('blames the flag or the variable, not the file', async () => {
    expect(await faultOf(siteOf(save(SOURCES), { cot: ['udp://host'] }))).toMatch(/^--cot: must be a URL/);
    expect(await faultOf(siteOf(undefined, { thermal: ['a'], rate: [1] }))).toContain('--rate describes the radio');
    expect(await faultOf(siteOf(undefined, {}))).toContain('name a site file or a source');
    vi.stubEnv('LAPWING_TOKEN', 'short');
    expect(await faultOf(siteOf(save(SOURCES), {}))).toMatch(/^LAPWING_TOKEN: a token needs/);
  });
});
