// What `watch` prints: incidents and health on standard output, and warnings on standard error.
import { incidentRecord } from '../station/incident-record.js';
import type { SourceState, StationStatus, StoredIncident } from '../station/types.js';

const MOST_REASONS = 3;
/** A station with many sources starts and loses them in crowds. */
const MOST_NAMES = 6;

export class StationPrinter {
  private sky: StationStatus['sky'] | undefined;
  private statuses = new Map<string, SourceState['status']>();
  private warnings: readonly string[] = [];
  private openId: string | undefined;
  private latestLogged: string[] = [];

  constructor(private readonly isJson: boolean) {}

  listening(url: string): void {
    console.log(
      this.isJson ? JSON.stringify({ type: 'listening', url }) : `Console at ${url} (Ctrl-C stops the station)`,
    );
  }

  incident(event: 'opened' | 'updated' | 'ended', incident: StoredIncident): void {
    const { id, score, startSeconds, endSeconds, isLate } = incident;
    const reasons = some(incident.reasons, MOST_REASONS, '; ');
    const isNews = incident.state === 'open' && !isLate && id !== this.openId;
    if (isNews) this.openId = id;
    if (event === 'updated') {
      // It was announced before a restart.
      if (isNews) this.print([], `DRONE, still: ${reasons} (incident ${id})`);
      return;
    }
    const span = `${(endSeconds - startSeconds).toFixed(1)} s from ${clockOf(new Date(startSeconds * 1000))}`;
    const ended = `${isLate ? 'Drone reported late' : 'Incident ended'}: ${span}, score ${score.toFixed(2)}`;
    this.print([incidentRecord(incident)], `${event === 'opened' ? 'DRONE' : ended}: ${reasons} (incident ${id})`);
  }

  status({ sky, sources, warnings }: StationStatus): void {
    const changed = sources.filter(({ name, status }) => status !== (this.statuses.get(name) ?? 'starting'));
    for (const words of new Set(changed.map(wordsFor))) {
      const alike = changed.filter((state) => wordsFor(state) === words);
      const names = alike.map(({ name }) => name);
      this.print(alike.map(healthRecord), `${some(names, MOST_NAMES, ', ')}: ${words}`);
    }
    this.statuses = new Map(sources.map(({ name, status }) => [name, status]));
    const isSettled = sky !== 'blind' || sources.some(({ status }) => status === 'blind' || status === 'ended');
    if (isSettled && sky !== this.sky) {
      this.sky = sky;
      this.print([{ type: 'sky', sky, time: Date.now() / 1000 }], sky === 'drone' ? undefined : skyWords(sky, sources));
    }
    // Some parts log a fault as well as showing it, and some put a count in their words.
    const known = [...this.warnings, ...this.latestLogged].map(gistOf);
    for (const warning of warnings) if (!known.includes(gistOf(warning))) this.warn(warning);
    this.warnings = warnings;
  }

  /** What is logged of one source also comes as its health. */
  logged({ msg, source }: { readonly msg: string; readonly source?: string }): void {
    if (source !== undefined) return;
    this.latestLogged = [...this.latestLogged.slice(-20), msg];
    this.warn(msg);
  }

  private warn(words: string): void {
    console.error(`${clockOf(new Date())}  ${words}`);
  }

  private print(records: readonly object[], words: string | undefined): void {
    if (this.isJson) for (const record of records) console.log(JSON.stringify(record));
    else if (words) console.log(`${clockOf(new Date())}  ${words}`);
  }
}

function healthRecord({ name, sensor, status, problem, sinceSeconds }: SourceState): object {
  return { type: 'health', sensor, source: name, status, problem, start: sinceSeconds };
}

function wordsFor({ status, problem }: SourceState): string {
  return status === 'ended' ? 'played to its end' : problem ? `${status} (${problem})` : status;
}

function skyWords(sky: 'clear' | 'blind', sources: readonly SourceState[]): string {
  if (sky === 'clear') return 'The sky is clear.';
  const seeingCount = sources.filter(({ status }) => status === 'seeing').length;
  return `Cannot say that the sky is clear: ${seeingCount} of ${sources.length} sources seeing. The console stays up.`;
}

function some(items: readonly string[], most: number, separator: string): string {
  return items.slice(0, most).join(separator) + (items.length > most ? ` and ${items.length - most} more` : '');
}

function gistOf(warning: string): string {
  return warning.replace(/\d+/g, '');
}

/** Local time, as 2027-01-31 23:59:59. */
function clockOf(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}
