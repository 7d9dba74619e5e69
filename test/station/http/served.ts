import { EventEmitter, once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { httpSchema } from '../../../src/station/http/config.js';
import { serve } from '../../../src/station/http/server.js';
import { openStore, source } from '../store/incidents.js';

/** The real server and store on loopback, for a station whose sources are only states that the test sets. */
export async function served(config = {}, { folder = undefined, retention = {}, settings = {} } = {}) {
  const opened = openStore(folder, retention);
  const { store } = opened;
  const logged = [];
  const status = {
    sky: 'clear',
    name: 'test',
    sources: [source('roof'), source('north/gate'), source('yard', { sensor: 'audio' })],
    warnings: [],
  };
  const views = new EventEmitter();
  const station = {
    store,
    dataFolder: opened.folder,
    log: pino({}, { write: (line) => logged.push(line) }),
    settings,
    events: new EventEmitter(),
    status: () => status,
    watch: (name, listener) => {
      views.on(name, listener);
      return () => views.off(name, listener);
    },
    areasOf: (name) => store.areasOf(name) ?? [],
    setAreas: (name, areas) => store.setAreas(name, areas),
  };
  const server = await serve(station, httpSchema.parse({ port: 0, ...config }));
  onTestFinished(() => server.close());

  /** Unlike fetch, it sends any header. */
  const call = async (path, { method = 'GET', headers = {}, json = undefined, body = undefined } = {}) => {
    const typed = json === undefined ? headers : { 'content-type': 'application/json', ...headers };
    const sent = request(server.url, { path, method, headers: typed }).end(body ?? JSON.stringify(json));
    const [reply] = await once(sent, 'response');
    const content = await text(reply);
    const isJson = content && reply.headers['content-type']?.startsWith('application/json');
    return { status: reply.statusCode, headers: reply.headers, text: content, json: isJson && JSON.parse(content) };
  };
  return { ...opened, ...server, station, status, views, logged, call };
}
