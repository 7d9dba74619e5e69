import { basename } from 'node:path';
import type { Health, Incident, Sensor } from '../../core/evidence.js';
import { healthSection, incidentsSection, verdictSection } from './finding-sections.js';
import { html, type Markup } from './markup.js';
import { linkTo, page, section } from './page.js';
import type { Snapshots } from './snapshots.js';
import { type Lane, spanLane, timelineSection } from './timeline.js';
import type { TrackSummary } from './track-digest.js';
import { sceneSection, tracksSection } from './track-sections.js';
import { clockTime, counted } from './wording.js';

export interface Report {
  readonly source: string;
  readonly sensor: Sensor;
  readonly durationSeconds: number;
  readonly incidents: readonly Incident[];
  readonly health: readonly Health[];
  /** Missing with sound alone. */
  readonly camera: CameraReport | undefined;
  readonly soundSection: Markup | false;
}

export interface CameraReport {
  readonly frameCount: number;
  readonly tracks: readonly TrackSummary[];
  readonly hasEveryTrack: boolean;
  readonly snapshots: Snapshots;
  /** Shown under the lanes for incidents and sensor problems. */
  readonly lanes: readonly Lane[];
  readonly files: { readonly annotated: string; readonly mot: string; readonly coco: string };
}

export function recordingPage(report: Report): string {
  const { source, sensor, durationSeconds, incidents, health, camera, soundSection } = report;
  const scene = camera?.snapshots.scene;
  const lanes = [
    spanLane('incident', 'drone', incidents, durationSeconds),
    ...(health.length > 0 ? [spanLane('sensor problem', 'fault', health, durationSeconds)] : []),
    ...(camera?.lanes ?? []),
  ];
  const facts = [
    source,
    camera && soundSection ? `${sensor} and audio` : sensor,
    scene && `${scene.width} × ${scene.height}`,
    camera && counted(camera.frameCount, 'frame'),
    durationSeconds > 0 && clockTime(durationSeconds),
  ];
  const sections = [
    html`<header><h1>${basename(source)}</h1><p class="muted">${facts.filter(Boolean).join(' · ')}</p></header>\n`,
    verdictSection(incidents, health),
    incidents.length > 0 && incidentsSection(incidents),
    health.length > 0 && healthSection(health),
    durationSeconds > 0 && timelineSection(lanes, durationSeconds),
    soundSection,
    camera !== undefined && cameraSections(camera),
  ];
  return page(basename(source), html`${sections}`);
}

function cameraSections({ tracks, hasEveryTrack, snapshots, files }: CameraReport): Markup {
  const links = html`<ul>
<li>${linkTo(files.annotated, 'Annotated recording')}</li>
<li>${linkTo(files.mot, 'MOTChallenge results')}</li>
<li>${linkTo(files.coco, 'COCO results')}</li></ul>`;
  return html`${[
    snapshots.scene !== undefined && sceneSection(snapshots.scene, tracks),
    tracks.length > 0 && tracksSection(tracks, hasEveryTrack, snapshots),
    section('Files', links),
  ]}`;
}
