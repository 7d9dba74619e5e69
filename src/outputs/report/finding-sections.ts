// What was concluded, from whichever sensors.
import type { Health, Incident } from '../../core/evidence.js';
import { html, type Markup } from './markup.js';
import { section } from './page.js';
import { verdictOf } from './verdict.js';
import { type Clock, clockSpan } from './wording.js';

const MAX_LISTED = 100;
const MAX_REASONS = 8;

const PROBLEMS: Readonly<Record<Health['problem'], string>> = {
  frozen: 'The picture did not change.',
  blank: 'The picture was blank.',
  sparse: 'The frames were too far apart to follow a drone.',
  silent: 'The sound was digital silence.',
  clipping: 'The sound was heavily clipped.',
  unreadable: 'The sound track could not be decoded.',
  'no-signal': 'The radio samples were all zero.',
  stuck: 'The radio samples did not change.',
  overloaded: 'The radio samples were heavily clipped.',
  fragmented: 'The radio captures were too short to hold a burst.',
};

export function verdictSection(incidents: readonly Incident[], health: readonly Health[]): Markup {
  const { tone, headline, detail } = verdictOf(incidents.length, health.length);
  return html`<section aria-label="Verdict" class="card verdict ${tone}"><h2>${headline}</h2><p>${detail}</p></section>\n`;
}

export function incidentsSection(incidents: readonly Incident[], clock: Clock): Markup {
  const card = (incident: Incident): Markup => html`<li class="card drone"><h3>${clockSpan(incident, clock)}</h3>
<p class="muted">Alerted at ${clock(incident.alertedSeconds)} · score ${incident.score.toFixed(2)} · ${incident.sensors.join(', ')} · ${incident.id}</p>
<ul>${firstOf(incident.reasons, MAX_REASONS, (reason) => html`<li>${reason}</li>`)}</ul></li>\n`;
  return section('Incidents', html`<ul class="cards">${firstOf(incidents, MAX_LISTED, card)}</ul>`);
}

export function healthSection(health: readonly Health[], clock: Clock): Markup {
  const card = (
    each: Health,
  ): Markup => html`<li class="card fault"><h3>${clockSpan(each, clock)}: ${each.sensor} ${each.problem}</h3>
<p>${PROBLEMS[each.problem]} This sensor could have missed a drone then.</p></li>\n`;
  return section('Sensor problems', html`<ul class="cards">${firstOf(health, MAX_LISTED, card)}</ul>`);
}

function firstOf<T>(items: readonly T[], limit: number, listItem: (item: T) => Markup): Markup {
  const more = items.length - limit;
  return html`${items.slice(0, limit).map(listItem)}${more > 0 && html`<li class="muted">and ${more} more</li>`}`;
}
