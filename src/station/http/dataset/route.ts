import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Pack, pack } from 'tar-stream';
import { type Api, contentOf, Refusal, replies } from '../api.js';
import type { StationFace } from '../face.js';
import { datasetEntries, type Entry } from './entries.js';

const ROOT = 'lapwing-dataset';

export function datasetRoute(api: Api, { store, dataFolder }: StationFace): void {
  const response = replies({ 200: contentOf('application/x-tar', 'Unpack it for `lapwing train --fine-tune`') });
  api.get(
    '/api/dataset',
    { exposeHeadRoute: false, schema: { summary: 'Marked incidents, as training data', response } },
    async (_, reply) => {
      const entries = datasetEntries(store, dataFolder);
      const first = await entries.next();
      if (first.done) throw new Refusal(404, 'no incident that is marked true or false has a clip to learn from');
      const archive = pack();
      const fill = async (): Promise<void> => {
        await add(archive, first.value);
        for await (const entry of entries) await add(archive, entry);
        archive.finalize();
      };
      // The reply is then cut off, so that half an archive cannot pass for a whole one.
      fill().catch((error) => archive.destroy(error));
      return reply
        .type('application/x-tar')
        .header('content-disposition', `attachment; filename="${ROOT}.tar"`)
        .send(Readable.from(archive, { objectMode: false }));
    },
  );
}

/** Waits until the reader has taken it. */
async function add(archive: Pack, entry: Entry): Promise<void> {
  const write = (size: number, source: Readable): Promise<void> =>
    pipeline(source, archive.entry({ name: `${ROOT}/${entry.name}`, size }) as unknown as NodeJS.WritableStream);
  if ('content' in entry) return write(Buffer.byteLength(entry.content), Readable.from([Buffer.from(entry.content)]));
  const file = await open(entry.path);
  try {
    await write((await file.stat()).size, file.createReadStream());
  } finally {
    await file.close();
  }
}
