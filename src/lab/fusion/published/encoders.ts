// The three frozen networks, and how their feature maps become tokens.
import { CLASSIFIER_SIDE, DESIGNS } from '../../../camera/whole-frame/design.js';
import { droneClassifier, efficientDet } from '../../../camera/whole-frame/networks.js';
import { CAMERA_CLASSES } from '../../../core/evidence.js';
import { TOKEN_COUNT } from '../../../fusion/published/network.js';
import { concat, type Graph, max, reshape, resNet50, transpose, type Value } from '../../../nn/index.js';
import { BACKBONE_NAME } from '../../radio/published/recipe.js';
import type { FusionRecipe } from './recipe.js';

const GRID = Math.sqrt(TOKEN_COUNT);

/** Each output is `[batch, cells, length]`, row by row. A detector's cell ends with its best logit for each class. */
export function encoderNetworks(
  graph: Graph,
  { pixels, frozenStages, detectorPixels }: FusionRecipe,
): Record<'radioCells' | 'classifierCells' | 'detectorCells', Value> {
  const cellsOf = (map: Value): Value => transpose(reshape(map, [map.shape[1]!, map.shape[2]! * map.shape[3]!]));
  const grey = graph.input('radioPictures', [1, pixels, pixels]);
  const { features } = droneClassifier(graph.input('classifierPictures', [3, CLASSIFIER_SIDE, CLASSIFIER_SIDE]));
  const levels = efficientDet(graph.input('detectorPictures', [3, detectorPixels, detectorPixels]), DESIGNS.published);
  const detectorCells = levels.map(({ features, logits }) => {
    const byAnchor = [CAMERA_CLASSES.length, DESIGNS.published.anchors.length, ...logits.shape.slice(2)];
    return cellsOf(concat([features, max(reshape(logits, byAnchor), [2])]));
  });
  return {
    radioCells: cellsOf(resNet50(concat([grey, grey, grey]), BACKBONE_NAME, frozenStages)),
    classifierCells: cellsOf(features),
    detectorCells: concat(detectorCells),
  };
}

/** The means of a square map's cells over a grid. Where they do not divide evenly, neighbours share cells. */
export function gridTokens(cells: Float32Array, length: number): Float32Array {
  const side = Math.sqrt(cells.length / length);
  const span = (place: number): [number, number] => [
    Math.floor((place * side) / GRID),
    Math.ceil(((place + 1) * side) / GRID),
  ];
  const tokens = new Float32Array(TOKEN_COUNT * length);
  for (let token = 0; token < TOKEN_COUNT; token++) {
    const [[top, bottom], [left, right]] = [span(Math.floor(token / GRID)), span(token % GRID)];
    const share = 1 / ((bottom - top) * (right - left));
    for (let row = top; row < bottom; row++) {
      for (let cell = row * side + left; cell < row * side + right; cell++) {
        for (let at = 0; at < length; at++) tokens[token * length + at]! += share * cells[cell * length + at]!;
      }
    }
  }
  return tokens;
}

/** The detector's cells that are surest of any class, from whichever levels. */
export function surestTokens(cells: Float32Array, length: number): Float32Array {
  const ranked = Array.from({ length: cells.length / length }, (_, place) => {
    const cell = cells.subarray(place * length, (place + 1) * length);
    return { cell, logit: Math.max(...cell.subarray(-CAMERA_CLASSES.length)) };
  }).sort((a, b) => b.logit - a.logit);
  const tokens = new Float32Array(TOKEN_COUNT * length);
  for (const [place, { cell }] of ranked.slice(0, TOKEN_COUNT).entries()) tokens.set(cell, place * length);
  return tokens;
}
