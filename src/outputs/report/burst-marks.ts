// Boxes around the bursts in a waterfall, few enough to draw and to see through however long the recording is.
import type { RadioBurst } from '../../core/evidence.js';
import { RADIO_KINDS, type RadioKind, type RadioSpectrum } from '../../core/radio.js';
import { html, type Markup } from './markup.js';

/** In thousandths of the picture. */
interface Mark {
  left: number;
  right: number;
  readonly top: number;
  bottom: number;
}

const SIDE = 1000;
/** Two outlines that are nearer than this run into each other. */
const SMALLEST_GAP = 8;
/** A kind with more boxes than this hides the picture, so wider gaps are bridged, up to the widest. */
const CROWD = 30;
const WIDEST_GAP = 128;
const MOST_MARKS_OF_A_KIND = 400;

/** Warm for drone links and cool for the rest. All show on grey. */
export const KIND_COLOURS: Readonly<Record<RadioKind, string>> = {
  droneid: '#ff5c52',
  'ofdm-video': '#ff9f2e',
  'ofdm-control': '#ff7ab8',
  'fsk-control': '#ffd23e',
  'lora-control': '#ffb59a',
  'fpv-video': '#f43fe0',
  wifi: '#4da6ff',
  bluetooth: '#3ee0e8',
  zigbee: '#4fe07a',
  microwave: '#a98bff',
  lorawan: '#b4e65a',
  telemetry: '#2fb59b',
  lte: '#7080ff',
  carrier: '#a8d4c4',
  unknown: '#b9c4d6',
};

/** `bursts` are those of the spectrum's channel, in order. */
export function burstMarks(bursts: readonly RadioBurst[], spectrum: RadioSpectrum): Markup {
  // Drone links are drawn last, on top.
  const paths = RADIO_KINDS.toReversed().map((kind) => {
    const ofKind = bursts.filter((burst) => burst.kind === kind);
    let marks = joinedMarks(ofKind, spectrum, SMALLEST_GAP);
    for (let gap = 2 * SMALLEST_GAP; marks.length > CROWD && gap <= WIDEST_GAP; gap *= 2)
      marks = joinedMarks(ofKind, spectrum, gap);
    const stride = Math.ceil(marks.length / MOST_MARKS_OF_A_KIND);
    const outlines = marks.filter((_, place) => place % stride === 0).map(outlineOf);
    return marks.length > 0 && html`<path data-kind="${kind}" stroke="${KIND_COLOURS[kind]}" d="${outlines}"/>`;
  });
  return html`<svg role="img" aria-label="Bursts" viewBox="0 0 ${SIDE} ${SIDE}" preserveAspectRatio="none">${paths}</svg>`;
}

export function sampleSpanOf({ waterfallDb, binCount, samplesPerRow }: RadioSpectrum): number {
  return (waterfallDb.length / binCount) * samplesPerRow;
}

/** A burst that is too thin for a box of its own joins the one before it on its frequency, if that is within `gap`. */
function joinedMarks(bursts: readonly RadioBurst[], spectrum: RadioSpectrum, gap: number): Mark[] {
  const across = (offsetHz: number): number => SIDE * (0.5 + offsetHz / spectrum.rateHz);
  const down = (sample: number): number => (SIDE * sample) / sampleSpanOf(spectrum);
  const marks: Mark[] = [];
  let open: Mark[] = [];
  for (const { lowOffsetHz, highOffsetHz, firstSample, sampleCount } of bursts) {
    const [left, right] = [across(lowOffsetHz), across(highOffsetHz)];
    const [top, bottom] = [down(firstSample), down(firstSample + sampleCount)];
    open = open.filter((mark) => top - mark.bottom < gap);
    const sharesBand = (mark: Mark): boolean =>
      Math.min(right, mark.right) - Math.max(left, mark.left) > 0.5 * Math.min(right - left, mark.right - mark.left);
    const earlier = bottom - top < 2 * SMALLEST_GAP ? open.find(sharesBand) : undefined;
    if (earlier) {
      earlier.left = Math.min(earlier.left, left);
      earlier.right = Math.max(earlier.right, right);
      earlier.bottom = Math.max(earlier.bottom, bottom);
    } else {
      marks.push({ left, right, top, bottom });
      open.push(marks.at(-1)!);
    }
  }
  return marks;
}

function outlineOf({ left, right, top, bottom }: Mark): string {
  const [x, y] = [Math.round(left), Math.round(top)];
  return `M${x} ${y}H${Math.max(x + 1, Math.round(right))}V${Math.max(y + 1, Math.round(bottom))}H${x}z`;
}
