import { execFile, execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { Random } from '../../src/core/random.js';
import { openVideo, writeVideo } from '../../src/sources/video.js';
import { encode, ffmpeg, paint, readAll, scratchFolder } from './media.js';

const at = scratchFolder();
const size = { width: 64, height: 48 };
const LOSSLESS = ['-c:v', 'ffv1'];
const H264 = ['-c:v', 'libx264', '-pix_fmt', 'yuv420p', '-preset', 'veryfast'];
const random = new Random(1);
const noise = (count) => Array.from({ length: count }, () => paint(64, 48, () => random.integer(256)));
const corner = paint(64, 48, (x, y) => (x < 8 && y < 8 ? 255 : 0));

afterEach(() => vi.unstubAllEnvs());

describe('pictures', () => {
  it('come back exactly at any size, depth and rate', async () => {
    const side = fc.integer({ min: 4, max: 90 });
    const property = fc.asyncProperty(
      side,
      side,
      fc.boolean(),
      fc.integer({ min: 9, max: 60 }),
      async (width, height, deep, rate) => {
        // Small frames that start with 0, 0, 1 have those bytes left out by the container.
        const valueAt = (x, y) => (y === 0 && x < 3 ? x >> 1 : random.integer(deep ? 65536 : 256));
        const written = [0, 1, 2].map(() => paint(width, height, valueAt, deep ? Uint16Array : Uint8Array));
        const path = encode(at('exact.avi'), written, {
          width,
          height,
          rate,
          format: deep ? 'gray16le' : 'gray',
          args: LOSSLESS,
        });
        const { video, frames } = await readAll(path);
        expect([video.width, video.height, video.frameRateHz]).toEqual([width, height, rate]);
        expect(frames.map(({ pixels }) => pixels.join())).toEqual(written.map((pixels) => pixels.join()));
        expect(frames[2].timeSeconds).toBeCloseTo(2 / rate, 4);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 6, examples: [[5, 7, false, 9]] });
  });

  it.each([
    ['mp4', H264],
    ['mkv', H264],
    ['ts', H264],
    ['h264', H264],
    ['avi', ['-c:v', 'mjpeg']],
    ['mov', ['-c:v', 'png', '-pix_fmt', 'rgb24']],
    ['webm', ['-pix_fmt', 'yuv420p']],
  ])('are all read from .%s', async (extension, args) => {
    const { video, frames } = await readAll(
      encode(at(`all.${extension}`), Array(12).fill(corner), { ...size, rate: 25, args }),
    );
    expect(frames.map(({ index }) => index)).toEqual([...Array(12).keys()]);
    expect(frames[11].timeSeconds).toBeCloseTo(11 / 25, 2);
    expect(frames[11].pixels[0] - frames[11].pixels[40]).toBeGreaterThan(200);
    expect(video.colouring).toBe('grey');
  });

  it('keep ten bits of grey that is stored as colour', async () => {
    const planes = paint(64, 72, (x, y) => (y < 48 ? 400 + (x % 4) : 512), Uint16Array);
    const { video, frames } = await readAll(
      encode(at('ten.mkv'), [planes], { ...size, format: 'yuv420p10le', args: LOSSLESS }),
    );
    expect(video.colouring).toBe('grey');
    expect(new Set(frames[0].pixels).size).toBe(4);
  });

  it('keep their own timestamps, and are not lost when two share one', async () => {
    const times = [0, 0.01, 0.02, 0.02, 0.5, 0.51, 4, 4.1];
    const expression = times.map((time, place) => `not(N-${place})*${time * 1000}`).join('+');
    const even = encode(at('even.mkv'), noise(times.length), { ...size, args: ['-c:v', 'mjpeg'] });
    const path = ffmpeg(['-i', even, '-c', 'copy', '-bsf:v', `setts=ts=${expression}`], at('uneven.mkv'));
    const { frames } = await readAll(path);
    expect(frames.map(({ timeSeconds }) => Number(timeSeconds.toFixed(3)))).toEqual(times);
  });

  it('are turned upright once', async () => {
    const bytes = readFileSync(encode(at('sideways.mp4'), [corner], { ...size, args: H264 }));
    // The track's matrix, set to a quarter turn clockwise as a phone does.
    const matrix = bytes.indexOf('tkhd') + 44;
    for (const [place, value] of [0, 1, 0, -1, 0].entries()) bytes.writeInt32BE(value << 16, matrix + 4 * place);
    writeFileSync(at('sideways.mp4'), bytes);
    const [{ width, height, pixels }] = (await readAll(at('sideways.mp4'))).frames;
    expect([width, height]).toEqual([48, 64]);
    expect(pixels[47] - pixels[0]).toBeGreaterThan(200);
  });

  it.each([
    ['2/1', 128, 48],
    ['1/2', 64, 96],
  ])('with pixels of shape %s are stretched, never shrunk', async (shape, width, height) => {
    const path = encode(at('shape.mp4'), [corner], { ...size, args: ['-vf', `setsar=${shape}`, ...H264] });
    expect((await readAll(path)).frames).toMatchObject([{ width, height }]);
  });

  it('lose their combing when interlaced, one for each stored picture', async () => {
    const combed = [0, 1, 2].map((step) => paint(64, 48, (x, y) => (x >> 3 === 2 * step + (y % 2) ? 255 : 0)));
    const args = ['-vf', 'setfield=tff', '-flags', '+ildct+ilme', ...H264];
    const { frames } = await readAll(encode(at('interlaced.mp4'), combed, { ...size, args }));
    expect(frames).toHaveLength(3);
    expect(frames[1].timeSeconds).toBeCloseTo(1 / 30, 3);
    expect(Math.abs(frames[1].pixels[20 * 64 + 20] - frames[1].pixels[21 * 64 + 20])).toBeLessThan(30);
  });
});

describe('writeVideo', () => {
  it.each([64, 63])('writes what is read back, %i wide, from reused memory', async (width) => {
    const pixels = new Uint8Array(width * 48);
    const frames = (function* () {
      for (const level of [0, 100, 255]) yield { pixels: pixels.fill(level) };
    })();
    await writeVideo(at('written.mp4'), { width, height: 48, frameRateHz: 10 }, frames);
    const read = await readAll(at('written.mp4'));
    expect(read.video).toMatchObject({ width, durationSeconds: 0.3 });
    expect(read.frames.map((frame) => frame.pixels[99])).toEqual([0, 100, 255]);
  });

  it('leaves nothing when it fails', async () => {
    const format = { ...size, frameRateHz: 10 };
    await expect(
      writeVideo(at('failed.mp4'), format, [{ pixels: corner }, { pixels: corner.slice(1) }]),
    ).rejects.toThrow('64x48');
    await expect(writeVideo(at('nowhere', 'a.mp4'), format, [{ pixels: corner }])).rejects.toThrow('cannot be written');
    expect(readdirSync(at()).filter((name) => /^failed|partial/.test(name))).toEqual([]);
  });

  it.skipIf(process.platform === 'win32')('leaves nothing when the disk fills as the file is ended', async () => {
    mkdirSync(at('full'));
    // A limit on the size of files fails each write as a full disk does, once its signal is made harmless.
    const limited = `#!/bin/sh\ntrap '' XFSZ; ulimit -f 1; PATH='${process.env.PATH}' exec ffmpeg "$@"`;
    writeFileSync(at('full', 'ffmpeg'), limited, { mode: 0o755 });
    vi.stubEnv('PATH', at('full'));
    const writing = writeVideo(at('full', 'a.mp4'), { ...size, frameRateHz: 10 }, [{ pixels: noise(1)[0] }]);
    await expect(writing).rejects.toThrow('cannot be written');
    expect(readdirSync(at('full'))).toEqual(['ffmpeg']);
  });
});

describe('files', () => {
  const good = encode(at('good.mp4'), noise(60), { ...size, args: [...H264, '-movflags', '+faststart'] });
  const refusal = async (path) => {
    const error = await readAll(path).then(
      () => undefined,
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/^[^\n]+$/);
    expect(error.message.startsWith(`${path}: `)).toBe(true);
    return error.message.slice(path.length);
  };
  const saved = (name, content) => {
    writeFileSync(at(name), content);
    return at(name);
  };

  it.skipIf(process.platform === 'win32')('may have any name', async () => {
    for (const name of ['-v café 100%d.mp4', 'concat:a|b.mp4', 'not on whitelist [error] corrupt.mp4']) {
      copyFileSync(good, at(name));
      expect((await readAll(at(name))).frames).toHaveLength(60);
    }
  });

  it('that are missing, empty or of the wrong kind are named with the cause', async () => {
    expect(await refusal(at('missing.mp4'))).toContain('no such file');
    expect(await refusal(saved('empty.mp4', ''))).toContain('empty');
    expect(await refusal(saved('notes.mp4', 'Flight notes\n'.repeat(50)))).toContain('not a video');
    expect(await refusal(saved('data.bin', 'Flight notes'))).toContain('not a video');
    expect(await refusal(ffmpeg(['-f', 'lavfi', '-i', 'sine=d=0.1'], at('sound.wav')))).toContain('holds no video');
  });

  it.each([
    ['mp4', []],
    ['mov', ['-movflags', '+faststart']],
    ['mkv', []],
    ['avi', []],
    ['flv', []],
  ])('that are cut off are refused: .%s', async (extension, args) => {
    const whole = readFileSync(ffmpeg(['-i', good, '-c', 'copy', ...args], at(`whole.${extension}`)));
    expect(await refusal(saved(`half.${extension}`, whole.subarray(0, whole.length / 2)))).toContain('cut off');
  });

  // As a recorder or a download leaves a file whose room it claimed in advance.
  it.each([
    ['mkv', 'mjpeg', 1000],
    ['avi', 'mjpeg', 1000],
    ['flv', 'flv', -4],
  ])('that turn to zeros are refused, though every picture decodes: .%s', async (extension, codec, pastStart) => {
    const path = encode(at(`claimed.${extension}`), noise(50), { ...size, rate: 10, args: ['-c:v', codec] });
    const starts = execFileSync('ffprobe', ['-v', 'error', '-show_entries', 'packet=pos', '-of', 'csv=p=0', path]);
    const from = Number(`${starts}`.match(/\d+/g)[25]) + pastStart;
    expect(await refusal(saved(`zeros.${extension}`, readFileSync(path).fill(0, from)))).toContain(
      'cut off or damaged',
    );
  });

  it("are not taken for damaged because of a camera's malformed note", async () => {
    const stream = readFileSync(ffmpeg(['-i', good, '-c', 'copy'], at('plain.h264')));
    const picture = stream.indexOf(Buffer.from([0, 0, 1, 0x65]));
    // An SEI message that states 200 bytes and has 20.
    const note = Buffer.from([0, 0, 1, 6, 5, 200, ...Array(20).fill(7), 128]);
    const noted = Buffer.concat([stream.subarray(0, picture), note, stream.subarray(picture)]);
    expect((await readAll(saved('noted.h264', noted))).frames).toHaveLength(60);
  });

  it.skipIf(process.platform === 'win32')(
    'that come by a pipe offer no sound, which would need a second reading',
    async () => {
      const piped = (path) => {
        execFileSync('mkfifo', [`${path}.pipe`]);
        execFile('cp', [path, `${path}.pipe`]);
        return `${path}.pipe`;
      };
      const tone = ['-f', 'lavfi', '-i', 'sine=d=0.5'];
      const { video, frames } = await readAll(piped(ffmpeg(['-i', good, ...tone, '-c:v', 'copy'], at('heard.ts'))));
      expect([frames.length, video.soundtrackOffsetSeconds]).toEqual([60, undefined]);
      expect(await refusal(piped(ffmpeg(tone, at('tone.wav'))))).toContain('--sensor audio');
    },
  );

  it('never lead FFmpeg to another file', async () => {
    ffmpeg(['-i', good, '-c', 'copy'], at('part.ts'));
    const playlist = '#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:2,\npart.ts\n#EXT-X-ENDLIST\n';
    expect(await refusal(saved('list.m3u8', playlist))).toContain('playlists are never followed');
    expect(await refusal(saved('script.mp4', 'ffconcat version 1.0\nfile good.mp4\n'))).toContain('never followed');
  });

  it('past the pixel limit are refused', async () => {
    const path = ffmpeg(['-f', 'lavfi', '-i', 'color=s=4200x4200', '-frames:v', '1', '-c:v', 'mjpeg'], at('huge.avi'));
    expect(await refusal(path)).toContain('limit');
  });

  it('need FFmpeg, and say how to get it', async () => {
    vi.stubEnv('PATH', at());
    await expect(openVideo(good)).rejects.toThrow(/Install it with: .*install/);
  });

  const children = `/proc/self/task/${process.pid}/children`;
  it.runIf(existsSync(children))('leave no FFmpeg behind when the loop ends early', async () => {
    const long = ffmpeg(['-stream_loop', '20', '-i', good, '-c', 'copy'], at('long.mp4'));
    const before = readFileSync(children, 'utf8');
    for await (const _ of await openVideo(long)) {
      expect(readFileSync(children, 'utf8')).not.toBe(before);
      break;
    }
    expect(readFileSync(children, 'utf8')).toBe(before);
  });
});
