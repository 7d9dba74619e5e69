// The real link of a node, fed with constructed reports in place of sources.
import { mkdirSync } from 'node:fs';
import { nodeSchema } from '../../../src/station/nats/config.js';
import { NodeLink } from '../../../src/station/nats/node.js';
import { droneReport, emptyReport, quietLog, seeing } from '../reports.js';

export class ScriptedNode {
  readonly link: NodeLink;
  /** Of the latest report of a drone. */
  lastSeenSeconds: number | undefined;
  private sinceSeconds: number | undefined;
  private track = 0;
  private readonly timer = setInterval(() => this.report(), 100);

  constructor(config: object, dataFolder: string) {
    mkdirSync(dataFolder, { recursive: true });
    const status = () => ({ sky: 'clear', sources: [seeing('cam')], warnings: [] }) as const;
    this.link = new NodeLink(nodeSchema.parse(config), { dataFolder, log: quietLog, status });
  }

  /** Gives the time. */
  seeDrone(): number {
    this.track++;
    this.sinceSeconds = Date.now() / 1000;
    this.report();
    return this.sinceSeconds;
  }

  loseDrone(): void {
    this.sinceSeconds = undefined;
  }

  close(): Promise<void> {
    clearInterval(this.timer);
    return this.link.close();
  }

  private report(): void {
    const { sinceSeconds, track } = this;
    const timeSeconds = Date.now() / 1000;
    if (sinceSeconds !== undefined) this.lastSeenSeconds = timeSeconds;
    this.link.addReport(
      sinceSeconds === undefined
        ? emptyReport('cam', timeSeconds)
        : droneReport('cam', timeSeconds, { sinceSeconds, track }),
    );
  }
}
