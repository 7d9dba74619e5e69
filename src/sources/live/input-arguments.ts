// How FFmpeg is told to open each kind of origin. None may use a protocol or format that could lead it elsewhere.
import { fileArgument } from '../ffmpeg.js';
import { CONTAINERS } from '../media-input.js';
import type { Origin } from './origin.js';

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

export function inputArguments(
  origin: MediaOrigin,
  wanted: Wanted,
  wishes: MediaWishes,
  platform = process.platform,
): string[] {
  const only = (protocols: string): string[] => ['-protocol_whitelist', protocols, '-format_whitelist', CONTAINERS];
  const live = (probeSeconds: number): string[] => [
    ...[
      '-analyzeduration',
      `${1e6 * (wishes.probeSeconds ?? probeSeconds)}`,
      '-probesize',
      '32M',
      '-fpsprobesize',
      '0',
    ],
    ...(wishes.clock === 'arrival' && wanted === 'video' ? ['-use_wallclock_as_timestamps', '1'] : []),
  ];
  switch (origin.kind) {
    case 'file':
      return [
        ...only('file'),
        '-fflags',
        '+genpts',
        '-stream_loop',
        wishes.loop ? '-1' : '0',
        '-i',
        fileArgument(origin.path),
      ];
    case 'pipe':
      return [...only('file'), ...live(PROBE_SECONDS.pipe), '-i', fileArgument(origin.path)];
    case 'stdin':
      return [...only('pipe'), ...live(PROBE_SECONDS.pipe), '-i', 'pipe:0'];
    case 'http':
      return [...only('http,https,httpproxy,tcp,tls'), ...live(PROBE_SECONDS.http), '-i', origin.url];
    case 'rtsp':
      return [
        ...['-protocol_whitelist', 'tcp,tls', '-f', 'rtsp', '-rtsp_transport', 'tcp', ...live(LONG_PROBE_SECONDS)],
        ...['-allowed_media_types', wanted === 'video' ? 'video' : 'audio', '-i', origin.url],
      ];
    case 'device':
      return deviceArguments(origin.name, wanted, wishes.deviceOptions, platform);
  }
}

function deviceArguments(
  name: string,
  wanted: Wanted,
  options: MediaWishes['deviceOptions'],
  platform: string,
): string[] {
  const isVideo = wanted === 'video';
  const open = (format: string, device: string, defaults = {}): string[] => [
    ...Object.entries({ ...defaults, ...options }).flatMap(([key, value]) => [`-${key}`, `${value}`]),
    ...['-f', format, '-i', device],
  ];
  // Left to itself, AVFoundation asks for 29.97 frames a second, which few cameras offer.
  if (platform === 'darwin' && isVideo) return open('avfoundation', `${name}:none`, { framerate: 30 });
  if (platform === 'darwin') return open('avfoundation', `none:${name}`);
  if (platform === 'win32' && isVideo) return open('dshow', `video=${name}`, { rtbufsize: '64M' });
  if (platform === 'win32') return open('dshow', `audio=${name}`, { audio_buffer_size: 50 });
  return isVideo ? open('v4l2', /^\d+$/.test(name) ? `/dev/video${name}` : name) : open('alsa', name);
}
