// Decides which sighting continues which track: STREAM, or the nearest-neighbour baseline.
import { munkres } from 'munkres';
import { distanceBetween } from '../core/box.js';
import { dot } from '../core/numbers.js';
import type { Session } from '../nn/model.js';
import type { Recipe } from './recipes.js';
import type { Sighting } from './sighting.js';
import type { Track } from './track.js';
import { encodeTrajectory } from './trajectory.js';

export type StreamSession = Session<'trajectoryCodes' | 'measurementCodes'>;

export interface Pair {
  readonly track: Track;
  readonly sighting: Sighting;
}

/** A young track must not take a sighting from one of a second or more that fits about as well. */
const AGE_BONUS = 0.2;

export async function associate(
  tracks: readonly Track[],
  sightings: readonly Sighting[],
  method: Recipe['association'],
  session: () => Promise<StreamSession>,
): Promise<Pair[]> {
  const pairs = tracks.flatMap((track) =>
    sightings.filter((sighting) => track.admits(sighting)).map((sighting) => ({ track, sighting })),
  );
  const competes = (a: Pair, b: Pair): boolean => a !== b && (a.track === b.track || a.sighting === b.sighting);
  // No score can change a pair that has no rival, which spares the networks in most frames.
  const contested = pairs.filter((pair) => pairs.some((other) => competes(pair, other)));
  if (contested.length === 0) return pairs;
  const chosen = pairs.filter((pair) => !contested.includes(pair));
  if (method !== 'nearest')
    return [...chosen, ...bestAssignment(contested, await streamScores(contested, method, await session()))];
  const distance = ({ track, sighting }: Pair): number => distanceBetween(track.expected, sighting.position);
  for (const pair of contested.sort(
    (a, b) => Number(b.track.isConfirmed) - Number(a.track.isConfirmed) || distance(a) - distance(b),
  )) {
    if (!chosen.some((other) => competes(pair, other))) chosen.push(pair);
  }
  return chosen;
}

async function streamScores(
  pairs: readonly Pair[],
  method: Recipe['association'],
  session: StreamSession,
): Promise<number[]> {
  const tracks = [...new Set(pairs.map(({ track }) => track))];
  const trajectories = tracks.map(({ sightings }) => encodeTrajectory(sightings));
  const { trajectoryCodes, measurementCodes } = await session.run({
    trajectories: Float32Array.from(trajectories.flatMap(({ positions }) => positions)),
    measurements: Float32Array.from(
      pairs.flatMap(({ track, sighting }) => trajectories[tracks.indexOf(track)]!.encode(sighting)),
    ),
  });
  const size = trajectoryCodes.length / tracks.length;
  const codeOf = (codes: Float32Array, row: number): Float32Array => codes.subarray(row * size, (row + 1) * size);
  return pairs.map(({ track, sighting }, row) => {
    const motion = dot(codeOf(trajectoryCodes, tracks.indexOf(track)), codeOf(measurementCodes, row));
    const match = (motion + track.likenessTo(sighting)) / 2;
    const euclidean = distanceBetween(track.expected, sighting.position);
    const mahalanobis = track.mahalanobisTo(sighting.position);
    const spatial =
      method === 'stream-literal'
        ? euclidean / (mahalanobis + 1e-9)
        : 1 / ((1 + euclidean / track.sizePixels) * (1 + mahalanobis ** 2 / 8));
    return (
      track.lambda * spatial +
      (1 - track.lambda) * match +
      AGE_BONUS * Math.min(1, track.last.timeSeconds - track.sightings[0]!.timeSeconds)
    );
  });
}

/** The pairs of greatest total score that use no track or sighting twice. */
function bestAssignment(pairs: readonly Pair[], scores: readonly number[]): Pair[] {
  const tracks = [...new Set(pairs.map(({ track }) => track))];
  const sightings = [...new Set(pairs.map(({ sighting }) => sighting))];
  const cellOf = ({ track, sighting }: Pair): [number, number] => [tracks.indexOf(track), sightings.indexOf(sighting)];
  const costs = tracks.map(() => sightings.map(() => 0));
  pairs.forEach((pair, index) => {
    const [row, column] = cellOf(pair);
    costs[row]![column] = -Math.max(1e-3, scores[index]!);
  });
  const columnOf = new Map(munkres(costs));
  return pairs.filter((pair) => columnOf.get(cellOf(pair)[0]) === cellOf(pair)[1]);
}
