// Carries the outbox to one receiver, in order and at least once. It waits for no other receiver.
import type { Logger } from 'pino';
import type { Store } from '../store/store.js';
import type { StationStatus } from '../types.js';
import { Contact, PARTING_SECONDS, type Patience, within } from './contact.js';
import { isOldNews, type Link, type Present } from './receiver.js';

export interface Receiver {
  readonly label: string;
  /** Names its place in the outbox. */
  readonly key: string;
  /** `wake` asks for a refresh. */
  readonly open: (wake: () => void) => Link;
}

export interface OutboxContext {
  readonly store: Store;
  readonly status: () => StationStatus;
  readonly log: Logger;
}

const REFRESH_MS = 1000;

export class Courier {
  private readonly contact: Contact;
  private readonly running: Promise<void>;
  private cursor: number;
  private link: Link | undefined;
  private isWoken = false;
  private isAbandoned = false;
  private endRest = (): void => {};

  constructor(
    private readonly receiver: Receiver,
    private readonly context: OutboxContext,
    private readonly patience: Patience,
  ) {
    this.cursor = context.store.cursorOf(receiver.key);
    this.contact = new Contact(receiver.label, context.log, patience);
    this.running = this.contact.keep(() => this.session());
  }

  get warning(): string | undefined {
    return this.contact.warning;
  }

  wake(): void {
    this.isWoken = true;
    this.endRest();
  }

  /** What has not gone out in a moment stays in the outbox for the next start. */
  async close(): Promise<void> {
    this.contact.stop();
    this.wake();
    await within(PARTING_SECONDS, this.running).catch(() => {});
    this.isAbandoned = true;
    this.link?.destroy();
  }

  private async session(): Promise<void> {
    const link = this.receiver.open(() => this.wake());
    this.link = link;
    try {
      for (;;) {
        this.isWoken = false;
        await this.answered(link.refresh?.(this.present()));
        const hasDelivered = await this.deliverNext(link);
        this.contact.noteWorking();
        if (hasDelivered || this.isWoken) continue;
        if (this.contact.isStopping) return await link.end?.();
        await this.rest();
      }
    } finally {
      link.destroy();
    }
  }

  private async deliverNext(link: Link): Promise<boolean> {
    const { store } = this.context;
    const [announcement] = store.announcementsAfter(this.cursor, 1);
    if (!announcement) return false;
    const present = this.present();
    const latest = store.incident(announcement.incident.id) ?? announcement.incident;
    const incident = { ...announcement.incident, isLate: isOldNews(latest, present.nowSeconds) };
    await this.answered(link.deliver({ ...announcement, incident, latest }, present));
    this.cursor = announcement.sequence;
    store.setCursor(this.receiver.key, this.cursor);
    return true;
  }

  private async answered(work: Promise<void> | undefined): Promise<void> {
    if (work) await within(this.patience.timeoutSeconds, work);
    if (this.isAbandoned) throw new Error('the store may be closed by now');
  }

  private present(): Present {
    const nowSeconds = Date.now() / 1000;
    const alarms = this.context.store.openIncidents().filter((incident) => !isOldNews(incident, nowSeconds));
    return { nowSeconds, status: this.context.status(), alarms };
  }

  private async rest(): Promise<void> {
    const timer = setTimeout(() => this.wake(), REFRESH_MS);
    await new Promise<void>((resolve) => {
      this.endRest = resolve;
    });
    clearTimeout(timer);
  }
}
