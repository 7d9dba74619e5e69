// A sensing thread: it reads some of the station's sources, each through its own detector.
import { parentPort, workerData } from 'node:worker_threads';
import { InputError } from '../../core/errors.js';
import type { Sensor } from '../../core/evidence.js';
import { Models } from '../../pipeline/models.js';
import { Connection, type Feed, type Host, type Post } from './connection.js';
import type { FromThread, Replies, Request, ThreadOrder, ToThread } from './messages.js';
import { Recording } from './recording.js';
import { Turns } from './turns.js';

const PULSE_MS = 250;

const port = parentPort!;
const { sensors, ...settings }: ThreadOrder = workerData;
const send = (message: FromThread): void => port.postMessage(message);
const posts = new Map<string, Post>();
const connections = new Map<string, { connection: Connection; closed: Promise<void> }>();
const recordings = new Map<string, Recording>();

function beat(): void {
  send({ type: 'pulses', pulses: new Map([...connections].map(([name, { connection }]) => [name, connection.pulse])) });
}

async function feedFor(sensor: Sensor): Promise<Feed> {
  if (sensor === 'audio') return (await import('./sound-feed.js')).feed;
  return (await (sensor === 'rf' ? import('./radio-feed.js') : import('./camera-feed.js'))).feed;
}

function open({ source, controls, lastTrack }: ToThread & { type: 'open' }, host: Host): void {
  const { name } = source;
  const post = Object.assign(posts.get(name) ?? {}, { controls });
  posts.set(name, post);
  const connection = new Connection(source, post, host, lastTrack);
  const closed = connection
    .run(() => feedFor(source.sensor))
    .then((ending) => {
      connections.delete(name);
      send({ type: 'closed', name, pulse: connection.pulse, ending });
    });
  connections.set(name, { connection, closed });
}

async function answer(request: Request): Promise<Replies[keyof Replies]> {
  if (request.type === 'snapshot') return posts.get(request.name)?.snapshot?.();
  const recording = recordings.get(request.path);
  recordings.delete(request.path);
  return recording?.cut();
}

function obey(message: Exclude<ToThread, { type: 'stop' }>, host: Host): void {
  if (message.type === 'open') open(message, host);
  else if (message.type === 'ask') {
    const { id, request } = message;
    answer(request).then(
      (reply) => send({ type: 'reply', id, reply }),
      (error: Error) => send({ type: 'reply', id, failure: error.message }),
    );
  } else if (message.type === 'drop') connections.get(message.name)?.connection.drop();
  else {
    const post = posts.get(message.name);
    if (post && message.type === 'control') post.controls = message.controls;
    else if (post?.reel && message.type === 'record') {
      recordings.set(message.path, new Recording(post.reel, message.fromSeconds, message.path));
    }
  }
}

async function serve(models: Models): Promise<void> {
  for (const sensor of sensors) {
    await feedFor(sensor);
    await (sensor === 'audio' ? models.sound() : sensor === 'rf' ? models.radio() : models.camera(sensor));
  }
  const host: Host = { models, settings, turns: new Turns(), send, beat };
  const timer = setInterval(beat, PULSE_MS);
  send({ type: 'ready' });
  await new Promise<void>((stop) =>
    port.on('message', (message: ToThread) => (message.type === 'stop' ? stop() : obey(message, host))),
  );
  clearInterval(timer);
  for (const { connection } of connections.values()) connection.drop();
  await Promise.all([...connections.values()].map(({ closed }) => closed));
  await Promise.allSettled([...recordings.values()].map((recording) => recording.cut()));
}

let models: Models | undefined;
try {
  models = await Models.open(settings);
  await serve(models);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  send({ type: 'ready', refusal: error.message });
} finally {
  await models?.release();
  port.close();
}
