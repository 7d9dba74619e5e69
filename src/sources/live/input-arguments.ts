// How FFmpeg is told to open each kind of origin. None may use a protocol or format that could lead it elsewhere.
import { spawnSync } from 'node:child_process';
import { fileArgument } from '../ffmpeg.js';
import { CONTAINERS } from '../media-input.js';
import type { Origin } from './origin.js';
import { redact } from './redact.js';

export type MediaOrigin = Exclude<Origin, { kind: 'rtl_tcp' }>;
export type Wanted = 'video' | 'sound';

export interface MediaWishes {
  readonly loop?: boolean | undefined;
  readonly clock?: 'camera' | 'arrival' | undefined;
  readonly deviceOptions?: Readonly<Record<string, string | number | undefined>> | undefined;
  /** FFmpeg may read this much to learn what a stream holds. It reads all of it for some formats. */
  readonly probeSeconds?: number | undefined;
}

/** As long as a camera may take to send a key frame. */
export const LONG_PROBE_SECONDS = 15;
const PROBE_SECONDS = { http: 0.5, pipe: 2 };

export interface InputArguments {
  readonly args: readonly string[];
  /** For FFmpeg's standard input. */
  readonly script?: string;
}

type Options = Readonly<Record<string, string | number>>;

export function inputArguments(
  origin: MediaOrigin,
  wanted: Wanted,
  wishes: MediaWishes,
  platform = process.platform,
): InputArguments {
  const only = (protocols: string): Options => ({ protocol_whitelist: protocols, format_whitelist: CONTAINERS });
  const probing = (seconds: number): Options => ({
    analyzeduration: 1e6 * (wishes.probeSeconds ?? seconds),
    probesize: '32M',
    fpsprobesize: 0,
  });
  const clock: Options = wishes.clock === 'arrival' && wanted === 'video' ? { use_wallclock_as_timestamps: 1 } : {};
  switch (origin.kind) {
    case 'file':
      return open(fileArgument(origin.path), { ...only('file'), fflags: '+genpts', stream_loop: wishes.loop ? -1 : 0 });
    case 'pipe':
      return open(fileArgument(origin.path), { ...only('file'), ...probing(PROBE_SECONDS.pipe), ...clock });
    case 'stdin':
      return open('pipe:0', { ...only('pipe'), ...probing(PROBE_SECONDS.pipe), ...clock });
    case 'http':
      return open(origin.url, { ...only('http,https,httpproxy,tcp,tls'), ...probing(PROBE_SECONDS.http), ...clock });
    case 'rtsp': {
      const options = {
        protocol_whitelist: 'tcp,tls',
        format_whitelist: 'rtsp',
        rtsp_transport: 'tcp',
        allowed_media_types: wanted === 'video' ? 'video' : 'audio',
        ...probing(LONG_PROBE_SECONDS),
        ...clock,
      };
      const isHidden = redact(origin.url) !== origin.url && takesScriptOptions();
      return isHidden ? openByScript(origin.url, options, probing(LONG_PROBE_SECONDS)) : open(origin.url, options);
    }
    case 'device':
      return deviceArguments(origin.name, wanted, wishes.deviceOptions, platform);
  }
}

function open(name: string, options: MediaWishes['deviceOptions'] = {}): InputArguments {
  return { args: [...Object.entries(options).flatMap(([key, value]) => [`-${key}`, `${value}`]), '-i', name] };
}

/** Every user of a machine can read a program's arguments, so a password goes in a script of FFmpeg's concat format. */
function openByScript(url: string, options: Options, probing: Options): InputArguments {
  const lines = Object.entries(options).map(([key, value]) => `option ${key} ${value}\n`);
  return {
    ...open('pipe:0', { protocol_whitelist: 'pipe', f: 'concat', safe: 0, auto_convert: 0, ...probing }),
    script: `file '${url.replaceAll("'", "'\\''")}'\n${lines.join('')}`,
  };
}

let formatLibraryVersion: number | undefined;

/** From FFmpeg 5 on. */
function takesScriptOptions(): boolean {
  const versions = (): string =>
    spawnSync('ffmpeg', ['-version'], { encoding: 'utf8', windowsHide: true }).stdout ?? '';
  formatLibraryVersion ||= Number(/^libavformat +(\d+)/m.exec(versions())?.[1]);
  return !(formatLibraryVersion < 59);
}

function deviceArguments(
  name: string,
  wanted: Wanted,
  options: MediaWishes['deviceOptions'],
  platform: string,
): InputArguments {
  const isVideo = wanted === 'video';
  const device = (f: string, input: string, defaults = {}): InputArguments =>
    open(input, { ...defaults, ...options, f });
  // Left to itself, AVFoundation asks for 29.97 frames a second, which few cameras offer.
  if (platform === 'darwin' && isVideo) return device('avfoundation', `${name}:none`, { framerate: 30 });
  if (platform === 'darwin') return device('avfoundation', `none:${name}`);
  if (platform === 'win32' && isVideo) return device('dshow', `video=${name}`, { rtbufsize: '64M' });
  if (platform === 'win32') return device('dshow', `audio=${name}`, { audio_buffer_size: 50 });
  return isVideo ? device('v4l2', /^\d+$/.test(name) ? `/dev/video${name}` : name) : device('alsa', name);
}
