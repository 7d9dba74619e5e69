// From frames to tracks: saliency proposes, the patch network inspects, and association joins the sightings up.
import { boxAround, centreOf, contains, distanceBetween, type Point } from '../core/box.js';
import type { Frame } from '../core/frame.js';
import { associate } from './association.js';
import { type Candidate, CandidateFinder } from './candidates.js';
import type { TrackerModel } from './model.js';
import { levelForBox, levelForCandidate, type Spot, spotAt } from './patch.js';
import type { Recipe } from './recipes.js';
import { Repeats } from './repeats.js';
import { Scene, type Views } from './scene.js';
import { inScene, Scout } from './scout.js';
import { SENSOR_TRAITS } from './sensors.js';
import { distinctSightings, followBlob, inspect, type Sighting } from './sighting.js';
import { Track } from './track.js';

/** Both for a 320x256 picture; a larger one gets more. */
const CANDIDATES = 16;
const MOST_TRACKS = 24;
const OPENING_PRESENCE = 0.5;
const CLEAR_PRESENCE = 0.8;
/** Further from its patch's centre than this many patch pixels, a target is not well seen. */
const WELL_SEEN_PIXELS = 4;
/** After a longer break in the frames, anything in view would be within any track's reach. */
const LONGEST_BREAK_SECONDS = 3;

/** Takes frames of one size. */
export class Tracker {
  /** Those that are still going. */
  tracks: Track[] = [];
  private readonly scene: Scene;
  private readonly finder: CandidateFinder;
  private readonly scout: Scout;
  private readonly repeats = new Repeats();
  private readonly pictureScale: number;
  private readonly effort: number;
  private searchedSeconds = -Infinity;

  constructor(
    private readonly model: TrackerModel,
    private readonly recipe: Recipe,
    readonly size: Pick<Frame, 'width' | 'height'>,
  ) {
    this.pictureScale = Math.max(1, Math.sqrt((size.width * size.height) / (320 * 256)));
    const { hasPolarity, effort } = SENSOR_TRAITS[model.sensor];
    this.effort = effort * this.pictureScale;
    this.scene = new Scene(recipe.compensateMotion);
    this.finder = new CandidateFinder(recipe.saliency, hasPolarity);
    this.scout = new Scout(this.effort);
  }

  /** `sighted` are the tracks that this frame extended or began. A repeat of the picture before is not looked at. */
  async advance(frame: Frame): Promise<{ views: Views; sighted: Track[]; isRepeat: boolean }> {
    const views = this.scene.advance(frame);
    if (this.repeats.isRepeat(views)) return { views, sighted: [], isRepeat: true };
    if (views.previous && frame.timeSeconds - views.previous.timeSeconds > LONGEST_BREAK_SECONDS) this.tracks = [];
    const searches = this.needsSearch(views);
    if (searches) this.searchedSeconds = frame.timeSeconds;
    for (const track of this.tracks) track.advanceTo(frame.timeSeconds);
    const candidates = searches ? this.finder.find(views, Math.round(CANDIDATES * this.effort)) : [];
    const { followed, spots, unexplained } = this.spotsForTracks(views, candidates, searches);
    const scouted = this.scout.choose(unexplained, views.current);
    const scoutedSpots = scouted.map((candidate) =>
      spotAt(views, candidate, levelForCandidate(candidate, this.model.sensor), candidate.polarity),
    );
    const answers = await inspect(this.model, views, [...spots, ...scoutedSpots]);
    scouted.forEach((candidate, index) => {
      if ((answers[spots.length + index]?.presence ?? 0) < OPENING_PRESENCE)
        this.scout.reject(candidate, views.current);
    });

    const sightings = distinctSightings([...followed, ...answers.filter((answer) => answer !== undefined)]);
    const pairs = await associate(this.tracks, sightings, this.recipe.association, this.model.streamSession);
    for (const { track, sighting } of pairs) track.extend(sighting);
    this.tracks = this.tracks.filter((track) => !track.isLost);
    for (const sighting of sightings) {
      // A second track on one object would take it over and lose its history.
      const isNew =
        sighting.presence >= OPENING_PRESENCE &&
        !pairs.some((pair) => contains(pair.sighting.box, centreOf(sighting.box)));
      if (isNew) this.open(sighting);
    }
    return { views, sighted: this.tracks.filter(({ last }) => sightings.includes(last)), isRepeat: false };
  }

  close(): void {
    this.scene.close();
  }

  /** Fixtures gather over time, so the faintest makes room. Only for what is plainer, or they would take turns for ever. */
  private open(sighting: Sighting): void {
    if (this.tracks.length >= MOST_TRACKS * this.pictureScale) {
      const [faintest] = this.tracks
        .filter(({ isFixture, last }) => isFixture && last.contrastLevels < sighting.contrastLevels)
        .sort((a, b) => a.last.contrastLevels - b.last.contrastLevels);
      if (!faintest) return;
      this.tracks = this.tracks.filter((track) => track !== faintest);
    }
    this.tracks.push(new Track(sighting, this.pictureScale));
  }

  /** Also when a clear target is new, so that its speed is unknown, or has only just been missed. */
  private needsSearch({ current }: Views): boolean {
    const sinceSeconds = current.timeSeconds - this.searchedSeconds;
    const isLoose = ({ isConfirmed, unseenSeconds, last }: Track): boolean =>
      last.presence > CLEAR_PRESENCE &&
      unseenSeconds < this.recipe.searchSeconds &&
      (!isConfirmed || unseenSeconds > 0);
    return sinceSeconds >= this.recipe.searchSeconds || this.tracks.some(isLoose);
  }

  /** Tracks get their looks whatever the scout has left: where each is expected, and at the nearest candidate in reach. */
  private spotsForTracks(
    views: Views,
    candidates: readonly Candidate[],
    searches: boolean,
  ): { followed: Sighting[]; spots: Spot[]; unexplained: Candidate[] } {
    const { offset } = views.current;
    const picture = { x: 0, y: 0, ...this.size };
    const followsBlobs = this.recipe.followBlobs && !searches && SENSOR_TRAITS[this.model.sensor].hasPolarity;
    const followed: Sighting[] = [];
    const spots: Spot[] = [];
    const explained = new Set<Candidate>();
    for (const track of this.tracks) {
      const { box, polarity } = track.last;
      const level = levelForBox(box, this.model.sensor);
      const expected: Point = { x: track.expected.x + offset.x, y: track.expected.y + offset.y };
      const distanceTo = (point: Point): number => distanceBetween(point, expected);
      const inReach = candidates.filter(
        (candidate) => candidate.polarity === polarity && track.canReach(inScene(candidate, views.current)),
      );
      const nearest = inReach.sort((a, b) => distanceTo(a) - distanceTo(b))[0];
      const follows = this.recipe.followTracks && contains(picture, expected);
      if (follows) {
        const spot = spotAt(views, expected, level, polarity);
        const { last } = track;
        // A large blob's centre shifts with its box, so it cannot lead the box.
        const isInHand =
          level === 0 && last.presence > CLEAR_PRESENCE && last.timeSeconds === views.previous?.timeSeconds;
        const sighting = followsBlobs && isInHand ? followBlob(views, spot, expected, last) : undefined;
        if (sighting) followed.push(sighting);
        else spots.push(spot);
      }
      if (nearest && !(follows && distanceTo(nearest) < WELL_SEEN_PIXELS << level))
        spots.push(spotAt(views, nearest, level, polarity));
      if (nearest) explained.add(nearest);
      const body = boxAround(expected, 0.7 * box.width, 0.7 * box.height);
      if (track.isConfirmed)
        for (const candidate of candidates)
          if (contains(body, candidate) && levelForCandidate(candidate, this.model.sensor) <= level)
            explained.add(candidate);
    }
    return { followed, spots, unexplained: candidates.filter((candidate) => !explained.has(candidate)) };
  }
}
