import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Card } from '../parts/card.js';
import { Failure } from '../parts/failure.js';
import { duration } from '../parts/times.js';
import { Findings } from './findings.js';
import { analyse, cancel, type Job } from './job.js';

export function JobCard({ job }: { readonly job: Job }): VNode {
  const isRunning = job.stage === 'sending' || job.stage === 'analysing';
  const button = (
    <button type="button" onClick={isRunning ? cancel : (): void => analyse([job.file])}>
      {isRunning ? 'Cancel' : 'Analyse again'}
    </button>
  );
  return (
    <Card title={job.file.name} aside={button}>
      <div class="stack padded">
        {job.stage === 'sending' && (
          <label class="field">
            <span>Sending, {Math.round(100 * job.share)}%</span>
            <progress value={job.share} />
          </label>
        )}
        {job.stage === 'analysing' && <Analysing sinceMs={job.sinceMs} />}
        {job.stage === 'failed' && <Failure error={job.error} />}
        <div role="status" class="stack">
          {job.stage === 'done' && <Findings analysis={job.analysis} />}
        </div>
      </div>
    </Card>
  );
}

function Analysing({ sinceMs }: { readonly sinceMs: number }): VNode {
  const [nowMs, setNowMs] = useState(performance.now());
  useEffect(() => {
    const timer = setInterval(() => setNowMs(performance.now()), 1000);
    return (): void => clearInterval(timer);
  }, []);
  return (
    <label class="field">
      <span>Analysing, {duration((nowMs - sinceMs) / 1000)} so far</span>
      <progress />
    </label>
  );
}
