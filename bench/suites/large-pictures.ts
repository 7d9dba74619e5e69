import { type Enlargement, enlargedRows, H264 } from '../enlarged.js';
import { type Settings, speedTable } from '../suite.js';

const HDR =
  '-c:v libx265 -preset ultrafast -x265-params log-level=none -pix_fmt yuv420p10le -colorspace bt2020nc -color_trc arib-std-b67';
const ENLARGEMENTS: readonly Enlargement[] = [
  { label: '12 MP JPEG', size: '4000:3000', coding: '-q:v 3' },
  { label: '48 MP JPEG', size: '8000:6000', coding: '-q:v 3' },
  { label: '1080p HEVC, 10-bit HLG', size: '1920:1080', seconds: 5, coding: HDR },
  { label: '4K H.264', size: '3840:2160', seconds: 3, coding: H264 },
];

export async function* suite(settings: Settings): AsyncGenerator<string> {
  const rows = [];
  for (const each of settings.scales.length > 1 ? ENLARGEMENTS : ENLARGEMENTS.slice(0, 1))
    rows.push(...(await enlargedRows(each, settings)));
  yield speedTable('Constructed, by enlarging one clip', rows);
}
