// The files of an exported dataset: a MOTChallenge sequence for each camera clip, and folders of sound by class.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Ffmpeg, fileArgument } from '../../../sources/ffmpeg.js';
import { incidentRecord } from '../../incident-record.js';
import type { Store } from '../../store/store.js';
import type { Media, StoredIncident } from '../../types.js';
import { framesOf } from './clip-frames.js';
import { labelRows } from './labels.js';

export type Entry = { readonly name: string } & ({ readonly content: string | Buffer } | { readonly path: string });

const README = `Incidents that an operator marked as true or false at a Lapwing station.

The boxes are model-labelled: they are the detector's own tracks, confirmed by an operator's mark on the whole incident.
Nobody drew them. Clips of false incidents are examples with no drone. incidents.jsonl says where each example came
from, and which clips were left out and why.

Train on one sensor's folder at a time:

    lapwing train thermal lapwing-dataset/thermal --fine-tune --out thermal.onnx
    lapwing train visible lapwing-dataset/visible --fine-tune --out visible.onnx
    lapwing train lapwing-dataset/audio --fine-tune --out sound.onnx

A camera needs at least one labelled drone. If every mark is false, name a second dataset that has drones as well.
`;
/** The sound networks hear a second at a time. */
const MIN_SOUND_SECONDS = 1;

/** Nothing at all if no marked incident has a usable clip. */
export async function* datasetEntries(store: Store, dataFolder: string): AsyncGenerator<Entry> {
  const manifest: string[] = [];
  let count = 0;
  for await (const incident of markedIncidents(store)) {
    const clips: { source: string; example?: string; leftOut?: string }[] = [];
    for (const clip of incident.media.filter(({ kind, sensor }) => kind === 'clip' && sensor !== 'rf')) {
      const path = join(dataFolder, clip.path);
      // Ids and source names may hold anything, so neither makes a file's name.
      const stem = `${new Date(incident.startSeconds * 1000).toISOString().replace(/[-:]|\.\d+/g, '')}-${count + 1}`;
      const example = clip.sensor === 'audio' ? soundExample : cameraExample;
      const entries = existsSync(path) ? await example({ incident, clip, path, stem, store }) : 'its file is gone';
      if (typeof entries === 'string') clips.push({ source: clip.source, leftOut: entries });
      else {
        count++;
        clips.push({ source: clip.source, example: entries[0]!.name });
        yield* entries;
      }
    }
    manifest.push(`${JSON.stringify({ ...incidentRecord(incident), media: undefined, clips })}\n`);
  }
  if (count === 0) return;
  yield { name: 'incidents.jsonl', content: manifest.join('') };
  yield { name: 'README.txt', content: README };
}

async function* markedIncidents(store: Store): AsyncGenerator<StoredIncident> {
  for (const mark of ['true', 'false'] as const) {
    for await (const page of store.pages({ mark })) yield* page;
  }
}

interface Footage {
  readonly incident: StoredIncident;
  readonly clip: Media;
  readonly path: string;
  readonly stem: string;
  readonly store: Store;
}

/** The files of one example, or why there is none. */
type Example = Promise<Entry[] | string>;

async function cameraExample({ incident, clip, path, stem, store }: Footage): Example {
  const frames = await framesOf(path);
  if (!frames) return 'it cannot be read';
  const rows = labelRows(incident, clip, frames, store.trackPoints(incident.id, clip.source));
  if (!rows) return 'the drone was not tracked in it';
  const folder = `${clip.sensor}/train/${stem}`;
  return [
    { name: `${folder}/clip${posix.extname(clip.path)}`, path },
    { name: `${folder}/seqinfo.ini`, content: `[Sequence]\nname=${stem}\nseqLength=${frames.timesSeconds.length}\n` },
    { name: `${folder}/gt/labels.txt`, content: 'drone\n' },
    { name: `${folder}/gt/gt.txt`, content: rows.map((row) => `${row}\n`).join('') },
  ];
}

/** A sound's class must hold from start to end, so a true incident gives only the stretch in which it was heard. */
async function soundExample({ incident, clip, path, stem }: Footage): Example {
  let cut: string[] = [];
  if (incident.mark === 'true') {
    const heard = incident.witnesses.find(({ source }) => source === clip.source);
    if (!heard) return 'this microphone did not hear the drone';
    const [from, to] = [heard.sinceSeconds, heard.lastSeconds].map((time) => Math.max(0, time - clip.startSeconds));
    cut = ['-af', `atrim=${from!.toFixed(3)}:${to!.toFixed(3)}`];
  }
  // AU, unlike WAV, can be written without knowing its length.
  const output = ['-c:a', 'pcm_s16be', '-f', 'au', 'pipe:1'];
  const ffmpeg = new Ffmpeg(['-i', fileArgument(path), '-map', '0:a:0', '-map_metadata', '-1', ...cut, ...output]);
  const content = await buffer(ffmpeg.child.stdout);
  if (await ffmpeg.failure()) return 'it cannot be read';
  const [headerBytes, rateHz, channelCount] = [4, 16, 20].map((at) => content.readUInt32BE(at));
  const seconds = (content.length - headerBytes!) / (2 * rateHz! * channelCount!);
  if (seconds < MIN_SOUND_SECONDS) return 'under a second of it is of use';
  return [{ name: `audio/train/${incident.mark === 'true' ? 'drone' : 'background'}/${stem}.au`, content }];
}
