// The one recording that is being analysed. It carries on while the operator looks at other pages.
import type { Analysis, AnalysisQuery } from '../../src/station/http/wire.js';
import { go } from '../shell/route.js';
import { refusal, UNREACHABLE, withQuery } from '../station/api.js';
import { station } from '../station/connection.js';
import { Observable } from '../station/observable.js';

type Stage =
  | { readonly stage: 'sending'; readonly share: number }
  | { readonly stage: 'analysing'; readonly sinceMs: number }
  | { readonly stage: 'done'; readonly analysis: Analysis }
  | { readonly stage: 'failed'; readonly error: string };
export type Job = Stage & { readonly file: File };

export const job = new Observable<Job | undefined>(undefined);
export const settings = new Observable<AnalysisQuery>({});

// Only this API tells how much of an upload has gone.
let request: XMLHttpRequest | undefined;

export function analyse(files: readonly File[]): void {
  const [file] = files;
  if (!file) return;
  cancel();
  const reach = (stage: Stage): void => job.set({ ...stage, file });
  const error = objectionTo(files);
  if (error !== undefined) {
    reach({ stage: 'failed', error });
    return;
  }
  const sent = new XMLHttpRequest();
  request = sent;
  sent.open('POST', withQuery('/api/analyses', settings.value));
  sent.setRequestHeader('content-type', file.type.startsWith('image/') ? file.type : 'application/octet-stream');
  sent.responseType = 'json';
  sent.upload.onprogress = ({ loaded }): void => reach({ stage: 'sending', share: loaded / file.size });
  sent.upload.onload = (): void => reach({ stage: 'analysing', sinceMs: performance.now() });
  sent.onerror = (): void => reach({ stage: 'failed', error: UNREACHABLE });
  sent.onload = (): void => {
    if (sent.status < 300) reach({ stage: 'done', analysis: sent.response });
    else reach({ stage: 'failed', error: refusal(sent.status, sent.response).message });
  };
  reach({ stage: 'sending', share: 0 });
  sent.send(file);
}

export function cancel(): void {
  request?.abort();
  job.set(undefined);
}

function objectionTo(files: readonly File[]): string | undefined {
  const { size } = files[0]!;
  const { maxUploadBytes } = station.session.value!;
  if (files.length > 1) return 'Give one recording at a time.';
  if (size === 0) return 'The file is empty.';
  return size > maxUploadBytes
    ? `The file is larger than the station's limit of ${maxUploadBytes / 1e6} MB.`
    : undefined;
}

// A file may be dropped on any page. Left to itself, the browser would show it in place of the console.
window.addEventListener('dragover', (event) => event.preventDefault());
window.addEventListener('drop', (event) => {
  event.preventDefault();
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0 || !station.session.value?.loggedIn) return;
  go('analyse');
  analyse(files);
});
