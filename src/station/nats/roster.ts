// The nodes that a hub expects, and what it can vouch for of their sources.
import { join } from 'node:path';
import type { Logger } from 'pino';
import { z } from 'zod';
import { steadySeconds, wallSeconds } from '../clock.js';
import type { SourceState } from '../types.js';
import { MOST_NODES, subjectTokenSchema } from './config.js';
import { HubFile } from './hub-file.js';
import { type Heartbeat, heartbeatSchema, UnreadableMessage } from './messages.js';

const SILENT_SECONDS = 4;
const MOST_DELAY_SECONDS = 5;
const TWIN_WARNING_SECONDS = 10;

interface Member {
  sources: Heartbeat['sources'];
  latest?: Heartbeat;
  formerRun?: string;
  heardSteadySeconds: number;
  /** When it last showed itself to be two nodes, and when its evidence last came delayed. */
  twinSteadySeconds?: number;
  delayedSteadySeconds?: number | undefined;
}

const isWithin = (seconds: number, since = -Infinity): boolean => steadySeconds() - since < seconds;

export class Roster {
  /** Listed, but with no sources to show as blind. It changes with `states`, so that no node is in neither. */
  neverHeard: string[];
  private readonly members = new Map<string, Member>();
  private readonly file: HubFile<[string, Heartbeat['sources']][]>;
  private shown = new Map<string, SourceState>();

  constructor(
    private readonly listed: readonly string[] | undefined,
    dataFolder: string,
    log: Logger,
  ) {
    const schema = z.array(z.tuple([subjectTokenSchema, heartbeatSchema.shape.sources]));
    this.file = new HubFile(join(dataFolder, 'nodes.json'), schema, log);
    for (const [node, sources] of this.file.found ?? []) {
      if (listed?.includes(node) ?? true) this.members.set(node, { sources, heardSteadySeconds: steadySeconds() });
    }
    this.neverHeard = listed?.filter((node) => !this.members.has(node)) ?? [];
  }

  get states(): SourceState[] {
    return [...this.shown.values()];
  }

  warnings(): string[] {
    const missing = this.neverHeard;
    const own = [...this.members].flatMap(([node, { latest, heardSteadySeconds, twinSteadySeconds }]) => [
      ...(isWithin(TWIN_WARNING_SECONDS, twinSteadySeconds) ? [`Two nodes are both named ${node}.`] : []),
      ...(isWithin(SILENT_SECONDS, heardSteadySeconds)
        ? (latest?.warnings.map((each) => `${node}: ${each}`) ?? [])
        : []),
    ]);
    return missing.length > 0 ? [`Never heard from: ${missing.join(', ')}.`, ...own] : own;
  }

  admit(node: string): void {
    if (this.members.has(node)) return;
    if (this.listed && !this.listed.includes(node))
      throw new UnreadableMessage('unlisted-node', 'hub.nodes does not list it');
    if (!subjectTokenSchema.safeParse(node).success)
      throw new UnreadableMessage('malformed', 'that is no name for a node');
    if (this.members.size >= MOST_NODES)
      throw new UnreadableMessage('unlisted-node', `a hub takes ${MOST_NODES} nodes`);
  }

  hear(node: string, heartbeat: Heartbeat): void {
    const member = this.members.get(node) ?? { sources: [], heardSteadySeconds: 0 };
    if (member.latest && member.latest.run !== heartbeat.run) {
      if (member.formerRun === heartbeat.run) member.twinSteadySeconds = steadySeconds();
      member.formerRun = member.latest.run;
    }
    this.members.set(node, {
      ...member,
      sources: heartbeat.sources,
      latest: heartbeat,
      heardSteadySeconds: steadySeconds(),
    });
  }

  noteDelay(node: string, delaySeconds: number): void {
    const member = this.members.get(node);
    if (member) member.delayedSteadySeconds = delaySeconds > MOST_DELAY_SECONDS ? steadySeconds() : undefined;
  }

  /** Brings `states` up to date, and returns those whose status changed. `hubProblem` blinds them all. */
  review(hubProblem: string | undefined): SourceState[] {
    const before = this.shown;
    const changed: SourceState[] = [];
    this.shown = new Map();
    this.neverHeard = this.neverHeard.filter((node) => !this.members.has(node));
    for (const [node, member] of this.members) {
      const linkProblem = problemOf(member) ?? (member.latest && hubProblem);
      for (const source of member.sources) {
        const name = `${node}/${source.name}`;
        const status = linkProblem ? 'blind' : member.latest ? source.status : 'starting';
        const earlier = before.get(name);
        const sinceSeconds = earlier?.status === status ? earlier.sinceSeconds : wallSeconds();
        const clockOffsetSeconds = member.latest?.clockOffsetSeconds;
        const problem = linkProblem ?? source.problem;
        const state = { ...source, name, node, status, problem, sinceSeconds, clockOffsetSeconds };
        this.shown.set(name, state);
        if (earlier?.status !== status) changed.push(state);
      }
    }
    return changed;
  }

  /** Only what a source is goes in the file, so that it is seldom written. */
  save(): Promise<void> {
    const unknown = { status: 'starting', problem: undefined, readCount: 0, droppedCount: 0, restartCount: 0 } as const;
    return this.file.save(
      [...this.members].map(([node, { sources }]) => [node, sources.map((each) => ({ ...each, ...unknown }))]),
    );
  }
}

function problemOf({ latest, heardSteadySeconds, delayedSteadySeconds }: Member): string | undefined {
  if (!isWithin(SILENT_SECONDS, heardSteadySeconds)) return 'its node is silent';
  const isDelayed = (latest?.backlogSeconds ?? 0) > MOST_DELAY_SECONDS || isWithin(2, delayedSteadySeconds);
  return isDelayed ? "its node's evidence is arriving late" : undefined;
}
