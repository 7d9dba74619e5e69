import { expect, it } from 'vitest';
import { Roster } from '../../../src/station/nats/roster.js';
import { scratchFolder } from '../../sources/media.js';
import { quietLog, seeing } from '../reports.js';

const at = scratchFolder();

it('counts a listed node as unheard until its sources are shown, since they may be blind', () => {
  const roster = new Roster(['north'], at(''), quietLog);
  const sources = [seeing('cam', { status: 'blind' })];
  roster.hear('north', { version: 1, run: 'a', backlogSeconds: 0, warnings: [], sources });
  expect([roster.neverHeard, roster.states]).toEqual([['north'], []]);
  roster.review(undefined);
  expect([roster.neverHeard, roster.states]).toMatchObject([[], [{ status: 'blind' }]]);
});
