// Times in the browser's own zone and language, on a 24-hour clock.
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export const clockTime = (unixSeconds: number): string => CLOCK.format(unixSeconds * 1000);
export const day = (unixSeconds: number): string => DAY.format(unixSeconds * 1000);
export const dayAndTime = (unixSeconds: number): string => `${day(unixSeconds)}, ${clockTime(unixSeconds)}`;

/** In its two largest units. */
export function duration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(whole / unit)) as [number, number, number];
  if (days > 0) return `${days} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min ${whole % 60} s` : `${whole} s`;
}
