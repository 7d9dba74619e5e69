import { basename } from 'node:path';
import type { Health, Incident, Sensor } from '../../core/evidence.js';
import { healthSection, incidentsSection, verdictSection } from './finding-sections.js';
import { html, type Markup } from './markup.js';
import { linkTo, page, section } from './page.js';
import type { Snapshots } from './snapshots.js';
import { type Lane, spanLane, timelineSection } from './timeline.js';
import type { TrackSummary } from './track-digest.js';
import { sceneSection, tracksSection } from './track-sections.js';
import { clockOf, counted, nameOf } from './wording.js';

export interface Report {
  readonly source: string;
  readonly sensor: Sensor;
  readonly durationSeconds: number;
  readonly incidents: readonly Incident[];
  readonly health: readonly Health[];
  readonly sceneSensors: readonly Sensor[];
  /** Shown under the lanes for incidents and sensor problems. */
  readonly lanes: readonly Lane[];
  /** Missing without a camera. */
  readonly camera: CameraReport | undefined;
  readonly soundSection: Markup | false;
  readonly radio: { readonly section: Markup; readonly annotationsPath: string } | undefined;
}

export interface CameraReport {
  readonly frameCount: number;
  readonly tracks: readonly TrackSummary[];
  readonly hasEveryTrack: boolean;
  readonly snapshots: Snapshots;

  readonly files: { readonly annotated: string; readonly mot: string; readonly coco: string };
}

export function recordingPage(report: Report): string {
  const source = nameOf(report.source);
  const { sensor, durationSeconds, incidents, health, camera, soundSection, radio } = report;
  const clock = clockOf(sensor, durationSeconds);
  const scene = camera?.snapshots.scene;
  const lanes = [
    spanLane('incident', 'drone', incidents, durationSeconds),
    ...(health.length > 0 ? [spanLane('sensor problem', 'fault', health, durationSeconds)] : []),
    ...report.lanes,
  ];
  const facts = [
    source,
    new Intl.ListFormat('en-GB').format(report.sceneSensors),
    scene && `${scene.width} × ${scene.height}`,
    camera && counted(camera.frameCount, 'frame'),
    durationSeconds > 0 && clock(durationSeconds),
  ];
  const sections = [
    html`<header><h1>${basename(source)}</h1><p class="muted">${facts.filter(Boolean).join(' · ')}</p></header>\n`,
    verdictSection(incidents, health),
    incidents.length > 0 && incidentsSection(incidents, clock),
    health.length > 0 && healthSection(health, clock),
    durationSeconds > 0 && timelineSection(lanes, durationSeconds, clock),
    soundSection,
    radio?.section ?? '',
    camera !== undefined && cameraSections(camera),
    filesSection(report),
  ];
  return page(basename(source), html`${sections}`);
}

function cameraSections({ tracks, hasEveryTrack, snapshots }: CameraReport): Markup {
  return html`${[
    snapshots.scene !== undefined && sceneSection(snapshots.scene, tracks),
    tracks.length > 0 && tracksSection(tracks, hasEveryTrack, snapshots),
  ]}`;
}

function filesSection({ camera, radio }: Report): Markup | false {
  const links = Object.entries({
    'Annotated recording': camera?.files.annotated,
    'MOTChallenge results': camera?.files.mot,
    'COCO results': camera?.files.coco,
    'SigMF annotations': radio?.annotationsPath,
  }).flatMap(([label, path]) => (path === undefined ? [] : html`<li>${linkTo(path, label)}</li>\n`));
  return links.length > 0 && section('Files', html`<ul>${links}</ul>`);
}
