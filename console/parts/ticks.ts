/** The largest of 1, 2, 5, 10, 20 and so on that is no larger. */
export function roundStep(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
}

/** Round values between two others, `fewest` steps apart or more. */
export function ticksBetween(low: number, high: number, fewest: number): number[] {
  const step = roundStep((high - low) / fewest);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

export const percent = (share: number): string => `${100 * share}%`;
