export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** As a video player shows it, with tenths: 0:04.2 or 1:02:03.0. */
export function clockTime(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  if (tenths < 0) return `-${clockTime(-seconds)}`;
  const hours = Math.floor(tenths / 36_000);
  const minutes = String(Math.floor(tenths / 600) % 60);
  const rest = ((tenths % 600) / 10).toFixed(1).padStart(4, '0');
  return hours > 0 ? `${hours}:${minutes.padStart(2, '0')}:${rest}` : `${minutes}:${rest}`;
}

export function clockSpan(span: { readonly startSeconds: number; readonly endSeconds: number }): string {
  return `${clockTime(span.startSeconds)} to ${clockTime(span.endSeconds)}`;
}
