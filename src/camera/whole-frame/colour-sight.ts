// Shares out the colour networks' time in a video: a glance at the whole picture for what is near, and close looks at
// what the tracker follows.
import { type Box, centreOf, contains } from '../../core/box.js';
import { clamp } from '../../core/numbers.js';
import { DRONE } from '../network-shapes.js';
import type { View } from '../scene.js';
import type { Track } from '../track.js';
import { LEAST_CREDIBILITY, type Verdict } from '../verdict.js';
import { lookClosely } from './close-look.js';
import type { ColourPicture } from './colour-picture.js';
import type { Find } from './finder.js';
import type { ColourNetworks } from './model.js';
import { NearTrack } from './near-track.js';
import { explains, isSameObject, judgeFinds } from './still.js';

/** The time between glances, and between them while something near is in view that the tracker does not hold. */
const GLANCE_SECONDS = 0.6;
const FOLLOWING_SECONDS = 0.19;
const LEAST_FIND_SCORE = 0.25;
const MOST_FINDS = 6;
const OPENING_PRESENCE = 0.5;
const HELD_CREDIBILITY = 0.5;

const LOOKS_PER_SECOND = 24;
const LOOKS_IN_HAND = 4;
/** A track is looked at again after this share of its age, within these times. */
const [LOOK_GROWTH, SHORTEST_WAIT_SECONDS, LONGEST_WAIT_SECONDS] = [0.15, 0.09, 0.3];

export interface Followed {
  readonly track: Track;
  readonly verdict: Verdict;
}

export class ColourSight {
  /** Those that are still going. */
  nearTracks: NearTrack[] = [];
  private glancedSeconds = -Infinity;
  private looks = LOOKS_IN_HAND;
  private lastSeconds = 0;
  private readonly lookDueSeconds = new WeakMap<Track, number>();

  constructor(private readonly networks: ColourNetworks) {}

  /** Adds to the verdicts of the tracks `sighted` in this picture, and gives the near tracks that it extended. */
  async advance(picture: ColourPicture, view: View, sighted: readonly Followed[]): Promise<NearTrack[]> {
    await this.lookAtTracks(picture, view.timeSeconds, sighted);
    this.nearTracks = this.nearTracks.filter((near) => !near.isLostAt(view.timeSeconds));
    const tracked = sighted
      .filter(({ verdict }) => (verdict.credibility ?? 0) > HELD_CREDIBILITY)
      .map(({ track }) => track.last.box);
    const isHeld = ({ last }: NearTrack): boolean => tracked.some((box) => isSameObject(box, last.box));
    const waitSeconds = this.nearTracks.every(isHeld) ? GLANCE_SECONDS : FOLLOWING_SECONDS;
    return view.timeSeconds - this.glancedSeconds >= waitSeconds ? this.glance(picture, view, tracked) : [];
  }

  private async glance(picture: ColourPicture, view: View, tracked: readonly Box[]): Promise<NearTrack[]> {
    this.glancedSeconds = view.timeSeconds;
    // The tracker sees a speck at full size, so its box is the better one.
    const isTracked = ({ box, isRough }: Find): boolean =>
      isRough === true && tracked.some((other) => contains(box, centreOf(other)));
    const finds = (await this.networks.finder.glance(picture)).filter((find) => !isTracked(find)).slice(0, MOST_FINDS);
    const extended: NearTrack[] = [];
    for (const opinion of await judgeFinds(this.networks, picture, finds, LEAST_FIND_SCORE)) {
      const distanceOf = (near: NearTrack): number => near.distanceTo(opinion, view.timeSeconds);
      const free = this.nearTracks.filter((near) => !extended.includes(near) && distanceOf(near) <= 1);
      let near = free.sort((a, b) => distanceOf(a) - distanceOf(b))[0];
      if (
        !near &&
        (opinion.presence < OPENING_PRESENCE || extended.some(({ last }) => explains(last.box, opinion.box)))
      )
        continue;
      if (!near) {
        near = new NearTrack();
        this.nearTracks.push(near);
      }
      near.extend(opinion, view);
      extended.push(near);
    }
    return extended;
  }

  private async lookAtTracks(picture: ColourPicture, timeSeconds: number, sighted: readonly Followed[]): Promise<void> {
    this.looks = Math.min(LOOKS_IN_HAND, this.looks + (timeSeconds - this.lastSeconds) * LOOKS_PER_SECOND);
    this.lastSeconds = timeSeconds;
    const overdueSeconds = ({ track }: Followed): number =>
      timeSeconds - (this.lookDueSeconds.get(track) ?? track.sightings[0]!.timeSeconds);
    // In a crowded sky, what might be a drone comes first.
    const urgency = (one: Followed): number => overdueSeconds(one) * (0.1 + one.verdict.classProbabilities[DRONE]!);
    const due = sighted
      .filter((one) => overdueSeconds(one) >= 0 && (one.verdict.trackedCredibility ?? 0) >= LEAST_CREDIBILITY)
      .sort((a, b) => urgency(b) - urgency(a))
      .slice(0, Math.floor(this.looks));
    this.looks -= due.length;
    const looks = await lookClosely(
      this.networks.lookSession,
      picture,
      due.map(({ track }) => track.last.box),
    );
    for (const [place, { track, verdict }] of due.entries()) {
      verdict.addLook(looks[place]!, timeSeconds);
      const ageSeconds = timeSeconds - track.sightings[0]!.timeSeconds;
      this.lookDueSeconds.set(
        track,
        timeSeconds + clamp(LOOK_GROWTH * ageSeconds, SHORTEST_WAIT_SECONDS, LONGEST_WAIT_SECONDS),
      );
    }
  }
}
