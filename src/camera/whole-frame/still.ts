// Everything that can be made of one picture, with no motion to go by.
import { areaOf, type Box, intersect, intersectionOverUnion, isPartOf } from '../../core/box.js';
import { lookClosely } from './close-look.js';
import type { ColourPicture } from './colour-picture.js';
import { bestScore, type Find } from './finder.js';
import type { ColourNetworks } from './model.js';
import { type Opinion, weighFind, weighProposal } from './opinions.js';

const LEAST_FIND_SCORE = 0.08;
const MOST_FINDS = 30;
const SAME_OBJECT_OVERLAP = 0.35;

/** `proposals` are the patch network's, which sees every pixel, and so the specks that a scaled picture loses. */
export async function examineStill(
  networks: ColourNetworks,
  picture: ColourPicture,
  proposals: readonly Opinion[],
): Promise<Opinion[]> {
  const found = await judgeFinds(networks, picture, await networks.finder.search(picture), LEAST_FIND_SCORE);
  const looks = await lookClosely(
    networks.lookSession,
    picture,
    proposals.map(({ box }) => box),
  );
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
  const proposed = proposals
    .map((proposal, place) => weighProposal(proposal, looks[place]!))
    .map((opinion) => ({ ...opinion, box: intersect(opinion.box, whole) }));
  const kept: Opinion[] = [];
  for (const opinion of [...found, ...proposed].sort((a, b) => b.presence - a.presence)) {
    const isExplained = proposed.includes(opinion)
      ? [...kept, ...found.filter(({ presence }) => presence > 0.5)].some(({ box }) => explains(box, opinion.box))
      : kept.some((other) => proposed.includes(other) && isSameObject(other.box, opinion.box));
    if (!isExplained && areaOf(opinion.box) > 0) kept.push(opinion);
  }
  return kept;
}

/** Takes a close look at each find that scores enough. */
export async function judgeFinds(
  { lookSession }: ColourNetworks,
  picture: ColourPicture,
  finds: readonly Find[],
  leastScore: number,
): Promise<Opinion[]> {
  const likely = finds.filter((find) => bestScore(find) >= leastScore).slice(0, MOST_FINDS);
  const looks = await lookClosely(
    lookSession,
    picture,
    likely.map(({ box }) => box),
  );
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
  return likely
    .map((find, place) => ({
      ...weighFind(find, looks[place]!),
      ...(find.isRough && { box: intersect(looks[place]!.box, whole) }),
    }))
    .filter(({ box }) => areaOf(box) > 0);
}

/** Whether a box is the same object as another, or a part of it. */
export function explains(whole: Box, box: Box): boolean {
  return isSameObject(whole, box) || isPartOf(box, whole);
}

export function isSameObject(a: Box, b: Box): boolean {
  return intersectionOverUnion(a, b) > SAME_OBJECT_OVERLAP;
}
