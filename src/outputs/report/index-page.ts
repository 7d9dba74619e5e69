import { rename, rm, writeFile } from 'node:fs/promises';
import type { OutputPlan } from '../plan.js';
import type { FailedRecording, RecordingSummary } from '../summary.js';
import { explainWriteFailure } from '../write-failure.js';
import { html, type Markup } from './markup.js';
import { linkTo, page } from './page.js';
import { verdictOf } from './verdict.js';
import { clockOf, counted } from './wording.js';

/** Writes the page that lists a batch, at `plan.indexPath`. */
export async function writeIndex(
  plan: OutputPlan,
  results: readonly (RecordingSummary | FailedRecording)[],
): Promise<void> {
  const read = results.filter((result): result is RecordingSummary => !('error' in result));
  const withDrone = results.filter((result) => result.incidentCount > 0).length;
  const withFault = read.filter((result) => result.healthProblemCount > 0).length;
  const body = html`<header>
<h1>${counted(results.length, 'recording')}</h1>
<p class="muted">${withDrone} with a drone · ${withFault} with a sensor problem · ${results.length - read.length} failed</p>
</header>
<ul class="cards">${results.map(entry)}</ul>`;
  try {
    await writeFile(plan.indexStagingPath, page('Recordings', body));
    await rename(plan.indexStagingPath, plan.indexPath);
  } catch (error) {
    await rm(plan.indexStagingPath, { force: true });
    throw explainWriteFailure(error, plan.indexPath);
  }
}

function entry(result: RecordingSummary | FailedRecording): Markup {
  if ('error' in result) {
    const [tone, headline] =
      result.incidentCount > 0
        ? [verdictOf(result.incidentCount, 0).tone, 'Drone detected before the recording broke off.']
        : ['fault', 'Failed, so there is no verdict.'];
    return html`<li class="card ${tone}"><h3>${result.source}</h3><p><b>${headline}</b> ${result.error}</p></li>`;
  }
  const { tone, headline, detail } = verdictOf(result.incidentCount, result.healthProblemCount);
  return html`<li class="card ${tone}"><h3>${linkTo(result.reportPath, result.source)}</h3>
<p><b>${headline}.</b> ${detail} ${result.durationSeconds > 0 && html`<span class="muted">Length ${clockOf(result.sensor, result.durationSeconds)(result.durationSeconds)}</span>`}</p></li>`;
}
