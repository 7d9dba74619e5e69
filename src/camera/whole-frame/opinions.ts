// Weighs the networks' opinions of one object in one picture into a score for each class.
import type { Box } from '../../core/box.js';
import { logit, sigmoid, softmax } from '../../core/numbers.js';
import type { Look } from './close-look.js';
import { bestScore, type Find } from './finder.js';

/** Log-odds that there is a target, as a bias and a weight for each network's own log-odds. Fitted on held-out pictures. */
const FOUND = { bias: -0.3, find: 2.7, look: 0.23 };
const PROPOSED = { bias: -2.6, patch: 0.5, look: 0.7 };
const FIND_CLASS_WEIGHT = 1;
const LOOK_CLASS_WEIGHT = 0.3;

export interface Opinion {
  readonly box: Box;
  /** The probability that it is not clutter. */
  readonly presence: number;
  /** In the order of `CAMERA_CLASSES`. */
  readonly classLogits: readonly number[];
}

export function scoresOf({ presence, classLogits }: Opinion): number[] {
  return softmax(classLogits).map((probability) => presence * probability);
}

export function weighFind(find: Find, look: Look): Opinion {
  return {
    box: find.box,
    presence: sigmoid(FOUND.bias + FOUND.find * logit(bestScore(find)) + FOUND.look * logit(look.presence)),
    classLogits: find.scores.map(
      (score, name) => FIND_CLASS_WEIGHT * logit(score) + LOOK_CLASS_WEIGHT * look.classLogits[name]!,
    ),
  };
}

/** For a speck that only the patch network found. */
export function weighProposal(proposal: Opinion, look: Look): Opinion {
  return {
    box: look.box,
    presence: sigmoid(PROPOSED.bias + PROPOSED.patch * logit(proposal.presence) + PROPOSED.look * logit(look.presence)),
    classLogits: look.classLogits.map((own, name) => (own + proposal.classLogits[name]!) / 2),
  };
}
