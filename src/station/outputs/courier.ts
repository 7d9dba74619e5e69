// Carries the outbox to one receiver, in order and at least once, unless the receiver rejects one alert and takes
// others. It waits for no other receiver.
import type { Logger } from 'pino';
import type { Store } from '../store/store.js';
import type { Announcement, StationStatus } from '../types.js';
import { Contact, PARTING_SECONDS, type Patience, within } from './contact.js';
import { isOldNews, type Link, type Present, Rejection } from './receiver.js';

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
/** Before an alert is overtaken, and again before it is dropped: a receiver may only be failing on and off. */
const REJECTIONS_BORNE = 5;
const FURTHEST_OVERTAKING = 100;

export class Courier {
  private readonly contact: Contact;
  /** Of the alert after the cursor. */
  private rejectionCount = 0;
  /** The last alert that went out ahead of its turn. */
  private overtakingSequence = 0;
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
    const { store, log } = this.context;
    const [announcement] = store.announcementsAfter(this.cursor, 1);
    if (!announcement) return false;
    if (announcement.sequence !== this.overtakingSequence) {
      try {
        await this.deliver(link, announcement);
      } catch (error) {
        if (!(error instanceof Rejection) || ++this.rejectionCount < REJECTIONS_BORNE) throw error;
        if (announcement.sequence > this.overtakingSequence) return this.overtake(link, announcement, error);
        log.warn(`${this.receiver.label}: gave up on ${announcement.id}: it took a later alert, but ${error.message}`);
      }
    }
    this.rejectionCount = 0;
    this.cursor = announcement.sequence;
    store.setCursor(this.receiver.key, this.cursor);
    return true;
  }

  /** Only an opening overtakes. An ending could pass its own opening, which would leave the receiver in alarm. */
  private async overtake(link: Link, stuck: Announcement, rejection: Rejection): Promise<true> {
    const waiting = this.context.store.announcementsAfter(stuck.sequence, FURTHEST_OVERTAKING);
    const later = waiting.findLast(({ event }) => event === 'opened');
    if (!later) throw rejection;
    await this.deliver(link, later);
    this.rejectionCount = 0;
    this.overtakingSequence = later.sequence;
    return true;
  }

  private async deliver(link: Link, announcement: Announcement): Promise<void> {
    const present = this.present();
    const latest = this.context.store.incident(announcement.incident.id) ?? announcement.incident;
    const incident = { ...announcement.incident, isLate: isOldNews(latest, present.nowSeconds) };
    await this.answered(link.deliver({ ...announcement, incident, latest }, present));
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
