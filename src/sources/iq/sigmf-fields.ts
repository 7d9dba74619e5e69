// Apart from the reader, so that other formats need not load its schema library.
import type { SigmfMetadata } from './sigmf-metadata.js';

/** Metadata for samples that come with none. */
export function describeSamples(
  datatype: string,
  rateHz: number,
  centreHz: number | undefined,
  channels = 1,
): SigmfMetadata {
  return {
    global: {
      'core:version': '1.2.0',
      'core:datatype': datatype,
      'core:sample_rate': rateHz,
      'core:num_channels': channels,
    },
    captures: [{ 'core:sample_start': 0, 'core:frequency': centreHz }],
    annotations: [],
  };
}

/** SigMF counts samples from `core:offset`. Some writers count from 0 regardless, which their first capture shows. */
export function firstIndexOf({ global, captures }: SigmfMetadata): number {
  const offset = global['core:offset'] ?? 0;
  return (captures[0]?.['core:sample_start'] ?? offset) >= offset ? offset : 0;
}
