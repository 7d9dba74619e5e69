import type { TargetedEvent, VNode } from 'preact';
import { Icon } from '../parts/icon.js';
import { station } from '../station/connection.js';
import { useObserved } from '../station/observable.js';
import './analyse.css';
import { analyse, job } from './job.js';
import { JobCard } from './job-card.js';
import { SettingsFields } from './settings-fields.js';

export function AnalysePage(): VNode {
  const current = useObserved(job);
  const { maxUploadBytes } = useObserved(station.session)!;
  return (
    <div class="stack analyse">
      <h1 class="page-head">Analyse a recording</h1>
      <label class="drop">
        <Icon name="analyse" />
        <strong>Drop a recording here, or choose one</strong>
        <span class="muted">
          Video, a picture, sound or radio samples, up to {maxUploadBytes / 1e6} MB. It raises no alarm and joins no
          record.
        </span>
        <input class="unseen" type="file" onChange={choose} />
      </label>
      <SettingsFields />
      {current && <JobCard job={current} />}
    </div>
  );
}

function choose({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void {
  analyse([...input.files!]);
  // Or choosing the same file again would do nothing.
  input.value = '';
}
