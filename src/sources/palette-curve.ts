// A false-colour palette is one curve through colour space, so the picture's own colours reveal it.
import { clamp, sum } from '../core/numbers.js';
import { type Colour, distanceOf, type Swatch } from './colour-samples.js';

/** Compression moves a colour about this far from its palette. */
export const CURVE_TOLERANCE = 14;
/** Natural scenes can have many more; a palette needs far fewer. */
const MOST_SWATCHES = 200;
/** Colours of edges are only roughly the palette's, so they serve just to cross gaps wider than this. */
const EDGE_TOLL = 25;

export class PaletteCurve {
  /** From the darker and bluer end, which palettes give to cold. */
  private readonly colours: readonly Colour[];
  readonly length: number;

  /** Where cold sky meets warm ground, only the edge between them shows which way round the palette joins them. */
  constructor(smooth: readonly Swatch[], edges: readonly Swatch[]) {
    const bridges = edges.slice(0, MOST_SWATCHES).map(({ colour }) => ({ colour, share: 0 }));
    const path = mainPath([...smooth.slice(0, MOST_SWATCHES), ...bridges]).map(({ colour }) => colour);
    const warmth = ([luma, blue, red]: Colour): number => luma + red - blue;
    this.colours = warmth(path[0]!) <= warmth(path.at(-1)!) ? path : path.reverse();
    this.length = sum(path.slice(1).map((colour, i) => distanceOf(colour, path[i]!)));
  }

  /** The nearest place on the curve: how far along it is, and how far the colour lies from it. */
  locate(colour: Colour): { along: number; away: number } {
    const nearest = { along: 0, away: distanceOf(colour, this.colours[0]!) };
    for (let i = 1, start = 0; i < this.colours.length; i++) {
      const span = distanceOf(this.colours[i - 1]!, this.colours[i]!);
      const fromStart = distanceOf(colour, this.colours[i - 1]!) ** 2;
      const projected = (fromStart + span ** 2 - distanceOf(colour, this.colours[i]!) ** 2) / (2 * span);
      const along = clamp(projected, 0, span);
      const away = Math.sqrt(Math.max(0, fromStart - projected ** 2) + (projected - along) ** 2);
      if (away < nearest.away) Object.assign(nearest, { along: start + along, away });
      start += span;
    }
    return nearest;
  }

  /** The share of the swatches' picture whose colours lie on the curve. */
  shareExplained(swatches: readonly Swatch[]): number {
    return sum(swatches.filter(({ colour }) => this.locate(colour).away < CURVE_TOLERANCE).map(({ share }) => share));
  }
}

/** The best-supported path through the shortest tree that joins the colours. Overlays and noise become side branches. */
function mainPath(swatches: readonly Swatch[]): Swatch[] {
  const neighbours = new Map(swatches.map((swatch): [Swatch, Swatch[]] => [swatch, []]));
  const outside = swatches.slice(1).map((swatch) => ({ swatch, link: swatches[0]!, gap: Number.POSITIVE_INFINITY }));
  for (let joined = swatches[0]!; outside.length > 0; ) {
    for (const entry of outside) {
      const gap = distanceOf(entry.swatch.colour, joined.colour) + (entry.swatch.share && joined.share ? 0 : EDGE_TOLL);
      if (gap < entry.gap) Object.assign(entry, { gap, link: joined });
    }
    const { swatch, link } = outside.sort((a, b) => b.gap - a.gap).pop()!;
    neighbours.get(swatch)!.push(link);
    neighbours.get(link)!.push(swatch);
    joined = swatch;
  }

  const bestFrom = (swatch: Swatch, previous?: Swatch): { path: Swatch[]; support: number } => {
    const branches = neighbours.get(swatch)!.filter((next) => next !== previous);
    const [best] = branches
      .map((next) => bestFrom(next, swatch))
      .filter(({ support }) => support > 0)
      .sort((a, b) => b.support - a.support);
    // The root keeps one large flat area from outweighing a long run of rare colours.
    return { path: [...(best?.path ?? []), swatch], support: (best?.support ?? 0) + swatch.share ** 0.25 };
  };
  return bestFrom(bestFrom(swatches[0]!).path[0]!).path;
}
