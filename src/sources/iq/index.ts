export { openIq } from './open.js';
export { looksLikeIq, mainFileOf } from './recognise.js';
export type { IqOptions, IqSource } from './source.js';
export { type IqAnnotation, type SigmfOptions, writeSigmf, writeSigmfAnnotations } from './write-sigmf.js';
