import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type AnalysisJob, analyse } from './analyse.js';
import { type Api, contentOf, Refusal, replies, sendFile } from './api.js';
import type { HttpConfig } from './config.js';
import type { StationFace } from './face.js';
import { type Analysis, analysisQuerySchema, analysisSchema } from './wire.js';

const KEEP_MILLISECONDS = 3_600_000;
const STALL_MILLISECONDS = 60_000;
/** A report can run no script, send no form and fetch nothing. It keeps its origin so that its links get the cookie. */
const REPORT_POLICY =
  "sandbox allow-same-origin allow-downloads; default-src 'none'; img-src data:; media-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'self'";

/** Register it as a plugin, since it takes bodies of any type. */
export async function analysisRoutes(api: Api, station: StationFace, config: HttpConfig): Promise<void> {
  const root = join(station.dataFolder, 'analyses');
  const clear = (): Promise<void> => rm(root, { recursive: true, force: true, maxRetries: 3 });
  let running: Promise<Analysis> | undefined;
  let expiry: NodeJS.Timeout | undefined;
  await clear();
  api.addHook('onClose', async () => {
    await running?.catch(() => {});
    clearTimeout(expiry);
    await clear();
  });

  const run = async (request: FastifyRequest, job: Omit<AnalysisJob, 'folder' | 'fileName'>): Promise<Analysis> => {
    const id = randomUUID();
    const folder = join(root, id);
    // Any still's ending picks the reader of stills, which then goes by the content.
    const fileName = /^image\/(png|jpeg|tiff|webp|avif)\b/.test(request.headers['content-type'] ?? '')
      ? 'recording.png'
      : 'recording';
    clearTimeout(expiry);
    try {
      await clear();
      await mkdir(folder, { recursive: true });
      request.socket.setTimeout(STALL_MILLISECONDS);
      await pipeline(request.raw, createWriteStream(join(folder, fileName)), { signal: job.signal });
      request.socket.setTimeout(0);
      const analysis = await analyse({ ...job, folder, fileName });
      await rm(join(folder, fileName));
      expiry = setTimeout(() => clear().catch((error) => station.log.warn(error)), KEEP_MILLISECONDS).unref();
      return { ...analysis, id, report: analysis.report && `/api/analyses/${id}/${analysis.report}` };
    } catch (error) {
      await clear();
      throw job.signal.aborted ? new Refusal(400, 'the connection was closed') : error;
    }
  };

  api.removeAllContentTypeParsers();
  api.addContentTypeParser('*', (_request, _body, done) => done(null));
  api.post(
    '/api/analyses',
    {
      schema: {
        summary: 'Analyse a recording. Closing the connection stops the work.',
        querystring: analysisQuerySchema,
        response: replies({ 200: analysisSchema }),
      },
    },
    async (request, reply) => {
      checkUpload(request, station, config);
      if (running) throw new Refusal(409, 'another recording is being analysed; try again when it is done');
      const stop = new AbortController();
      reply.raw.once('close', () => stop.abort());
      running = run(request, { ...request.query, settings: station.settings, signal: stop.signal });
      return running.finally(() => {
        running = undefined;
      });
    },
  );

  api.get(
    '/api/analyses/:id/:name',
    {
      schema: {
        summary: "An analysis's report, or a file that it links to",
        params: z.object({ id: z.uuid(), name: z.string().regex(/^recording(\.[a-z4-]+){2}$/, 'no such file') }),
        response: replies({ 200: contentOf('*/*', 'The file') }),
      },
    },
    ({ params: { id, name } }, reply) =>
      sendFile(reply.header('content-security-policy', REPORT_POLICY), root, `${id}/${name}`),
  );
}

function checkUpload({ headers }: FastifyRequest, { store }: StationFace, { maxUploadMegabytes }: HttpConfig): void {
  if (/^multipart\//i.test(headers['content-type'] ?? '')) {
    throw new Refusal(415, 'send the file itself as the body, not as a form');
  }
  // Node reads no further than this length, so nothing needs counting.
  const byteCount = Number(headers['content-length']);
  if (Number.isNaN(byteCount)) throw new Refusal(411, 'the upload needs a Content-Length');
  if (byteCount === 0) throw new Refusal(400, 'the file is empty');
  if (byteCount > maxUploadMegabytes * 1e6) {
    throw new Refusal(413, `the file is over the limit of ${maxUploadMegabytes} MB (http.maxUploadMegabytes)`);
  }
  // The annotated video takes about as much again.
  if (!store.hasRoomForMedia(2 * byteCount)) throw new Refusal(507, "the station's disk has no room for this file");
}
