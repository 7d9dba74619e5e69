import { basename } from 'node:path';
import type { Health, Incident, Sensor } from '../../core/evidence.js';
import { healthSection, incidentsSection, verdictSection } from './finding-sections.js';
import { html } from './markup.js';
import { linkTo, page, section } from './page.js';
import type { Snapshots } from './snapshots.js';
import { type Lane, spanLane, timelineSection } from './timeline.js';
import type { TrackSummary } from './track-digest.js';
import { sceneSection, tracksSection } from './track-sections.js';
import { clockTime, counted } from './wording.js';

export interface Report {
  readonly source: string;
  readonly sensor: Sensor;
  readonly frameCount: number;
  readonly durationSeconds: number;
  readonly incidents: readonly Incident[];
  readonly health: readonly Health[];
  readonly tracks: readonly TrackSummary[];
  readonly hasEveryTrack: boolean;
  readonly snapshots: Snapshots;
  /** Shown under the lanes for incidents and sensor problems. */
  readonly lanes: readonly Lane[];
  readonly files: { readonly annotated: string; readonly mot: string; readonly coco: string };
}

export function recordingPage(report: Report): string {
  const { source, sensor, frameCount, durationSeconds, incidents, health, tracks, snapshots, files } = report;
  const { scene } = snapshots;
  const lanes = [
    spanLane('incident', 'drone', incidents, durationSeconds),
    ...(health.length > 0 ? [spanLane('sensor problem', 'fault', health, durationSeconds)] : []),
    ...report.lanes,
  ];
  const facts = [
    source,
    sensor,
    scene && `${scene.width} × ${scene.height}`,
    counted(frameCount, 'frame'),
    durationSeconds > 0 && clockTime(durationSeconds),
  ];
  const links = html`<ul>
<li>${linkTo(files.annotated, 'Annotated recording')}</li>
<li>${linkTo(files.mot, 'MOTChallenge results')}</li>
<li>${linkTo(files.coco, 'COCO results')}</li></ul>`;
  const sections = [
    html`<header><h1>${basename(source)}</h1><p class="muted">${facts.filter(Boolean).join(' · ')}</p></header>\n`,
    verdictSection(incidents, health),
    incidents.length > 0 && incidentsSection(incidents),
    health.length > 0 && healthSection(health),
    durationSeconds > 0 && timelineSection(lanes, durationSeconds),
    scene !== undefined && sceneSection(scene, tracks),
    tracks.length > 0 && tracksSection(tracks, report.hasEveryTrack, snapshots),
    section('Files', links),
  ];
  return page(basename(source), html`${sections}`);
}
