const REDRAW_INTERVAL_MS = 100;
const ERASE_LINE = '\r\x1b[K';

/** File names may hold control characters, which a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '?');
}

export function printText(text: string): void {
  console.log(text.split('\n').map(printable).join('\n'));
}

/** One line on standard error that is drawn over and over. Anywhere but on a terminal it prints nothing. */
export class ProgressLine {
  private nextDrawMs = 0;
  private shown = false;

  /** Cheap to call often. */
  show(text: string): void {
    if (!process.stderr.isTTY || performance.now() < this.nextDrawMs) return;
    this.nextDrawMs = performance.now() + REDRAW_INTERVAL_MS;
    this.shown = true;
    process.stderr.write(ERASE_LINE + printable(text).slice(0, (process.stderr.columns || 80) - 1));
  }

  /** Call before printing anything else, and at the end. */
  clear(): void {
    if (this.shown) process.stderr.write(ERASE_LINE);
    this.shown = false;
  }
}
