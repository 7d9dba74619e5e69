import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';

/** A 200x100 picture. */
export const picture = await sharp({ create: { width: 200, height: 100, channels: 3, background: 'grey' } })
  .png()
  .toBuffer();

/** A folder with these files, removed when the test ends. Plain objects are written as JSON. */
export function folderWith(files) {
  const root = mkdtempSync(join(tmpdir(), 'lapwing-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return root;
}

export const label = (name, x, y, width, height, more = {}) => ({ class: name, box: { x, y, width, height }, ...more });
