// The published radio chain, step by step. See docs/radio-published.md.
export { type Decomposition, type EemdOptions, type EmdOptions, eemd, emd } from '../../dsp/emd.js';
export { stftPower } from '../../dsp/stft.js';
export {
  type ChainSettings,
  type HeardBand,
  PUBLISHED_EEMD,
  PUBLISHED_SENSING,
  picturesOf,
  throughChain,
} from './chain.js';
export { compress, recover, type SensingOptions } from './compressed-sensing.js';
export { denoise, noiseDominated } from './denoise.js';
export { PICTURE_KINDS, type PictureKind, persistenceSpectrum, spectrogram } from './pictures.js';
