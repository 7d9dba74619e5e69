// One object's path: where it was, where it should be now, and which sightings could be it.
import { distanceBetween, type Point } from '../core/box.js';
import { clamp, dot } from '../core/numbers.js';
import { AxisFilter } from './kalman.js';
import type { Sighting } from './sighting.js';

export const KEPT_SECONDS = 6;
const CONFIRMING_SIGHTINGS = 3;
const CONFIRMED_COAST_SECONDS = 1.5;
const UNCONFIRMED_COAST_SECONDS = 0.15;
const GATE_DEVIATIONS = 4;
/** In pixels a second on a 320x256 picture. */
const UNKNOWN_SPEED = 110;
const LEAST_AGILITY = 25;
/** After a gap this long, a sighting must also look like the track. */
const LONG_GAP_SECONDS = 0.3;
const LEAST_LIKENESS = 0.2;
/** Change of velocity in a second, as a multiple of the speed, that counts as a manoeuvre. */
const MANOEUVRE_RATE = 4;
const FIXTURE_AGE_SECONDS = 15;

export class Track {
  /** Oldest first. */
  readonly sightings: Sighting[];
  /** STREAM's weight on distance: 0.5, falling by 0.1 a frame to 0.3 in a manoeuvre. */
  lambda = 0.5;
  private readonly x: AxisFilter;
  private readonly y: AxisFilter;
  private readonly appearance: Float32Array;
  private readonly firstSeconds: number;
  private sightingCount = 1;
  private nowSeconds: number;

  /** `pictureScale` is the picture's size against 320x256. */
  constructor(
    first: Sighting,
    private readonly pictureScale: number,
  ) {
    this.sightings = [first];
    this.appearance = first.appearance.slice();
    this.firstSeconds = this.nowSeconds = first.timeSeconds;
    const noisePixels = Math.max(0.8, this.sizePixels / 25);
    this.x = new AxisFilter(first.position.x, noisePixels, UNKNOWN_SPEED * pictureScale);
    this.y = new AxisFilter(first.position.y, noisePixels, UNKNOWN_SPEED * pictureScale);
  }

  get last(): Sighting {
    return this.sightings.at(-1)!;
  }

  get sizePixels(): number {
    return Math.max(this.last.box.width, this.last.box.height);
  }

  /** In the scene. */
  get expected(): Point {
    return { x: this.x.position, y: this.y.position };
  }

  get unseenSeconds(): number {
    return this.nowSeconds - this.last.timeSeconds;
  }

  get isConfirmed(): boolean {
    return this.sightingCount >= CONFIRMING_SIGHTINGS;
  }

  get isLost(): boolean {
    return this.unseenSeconds > (this.isConfirmed ? CONFIRMED_COAST_SECONDS : UNCONFIRMED_COAST_SECONDS);
  }

  /** Old, and of late standing still: a star, a lamp or a hot pixel. */
  get isFixture(): boolean {
    const isStill = distanceBetween(this.sightings[0]!.position, this.last.position) < this.sizePixels / 2;
    return isStill && this.nowSeconds - this.firstSeconds > FIXTURE_AGE_SECONDS;
  }

  private get speed(): number {
    return Math.sqrt(this.x.velocity ** 2 + this.y.velocity ** 2);
  }

  advanceTo(timeSeconds: number): void {
    const agility = LEAST_AGILITY * this.pictureScale + this.sizePixels;
    for (const axis of [this.x, this.y]) axis.predict(timeSeconds - this.nowSeconds, agility + Math.abs(axis.velocity));
    this.nowSeconds = timeSeconds;
  }

  mahalanobisTo({ x, y }: Point): number {
    return Math.sqrt(((x - this.x.position) / this.x.deviation) ** 2 + ((y - this.y.position) / this.y.deviation) ** 2);
  }

  /** The cosine of their appearance vectors. */
  likenessTo(sighting: Sighting): number {
    return dot(this.appearance, sighting.appearance) / Math.sqrt(dot(this.appearance, this.appearance));
  }

  /** Whether the object can have got there: a turn on the spot is allowed, a jump is not. */
  canReach(position: Point): boolean {
    if (!this.isConfirmed) return this.mahalanobisTo(position) < GATE_DEVIATIONS;
    const slack = 3 + this.sizePixels / 3;
    const travel = (1.5 * this.speed + 2 * LEAST_AGILITY * this.pictureScale) * this.unseenSeconds;
    return (
      distanceBetween(position, this.last.position) < slack + travel || distanceBetween(position, this.expected) < slack
    );
  }

  admits(sighting: Sighting): boolean {
    if (sighting.polarity !== this.last.polarity || !this.canReach(sighting.position)) return false;
    return (
      this.unseenSeconds < LONG_GAP_SECONDS || (sighting.presence > 0.5 && this.likenessTo(sighting) > LEAST_LIKENESS)
    );
  }

  extend(sighting: Sighting): void {
    const before = { x: this.x.velocity, y: this.y.velocity };
    this.x.correct(sighting.position.x);
    this.y.correct(sighting.position.y);
    const change = distanceBetween(before, { x: this.x.velocity, y: this.y.velocity });
    const isManoeuvre = change > MANOEUVRE_RATE * this.unseenSeconds * (this.speed + LEAST_AGILITY * this.pictureScale);
    this.lambda = clamp(this.lambda + (isManoeuvre ? -0.1 : 0.1), 0.3, 0.5);
    sighting.appearance.forEach((value, index) => {
      this.appearance[index]! += 0.2 * (value - this.appearance[index]!);
    });
    this.sightings.push(sighting);
    this.sightingCount++;
    while (sighting.timeSeconds - this.sightings[0]!.timeSeconds > KEPT_SECONDS) this.sightings.shift();
  }
}
