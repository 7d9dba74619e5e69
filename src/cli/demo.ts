import type { Command } from 'commander';
import { parseWholeNumber } from './option-parsers.js';

export interface DemoFlags {
  readonly out: string;
  readonly watch?: boolean;
  readonly port?: number;
}

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('simulate a flight as all four sensors record it, and detect the drone')
    .option('--out <folder>', 'where the recordings and the results go', 'lapwing-demo')
    .option('--watch', 'play it in a loop to a live station, with its console')
    .option('--port <number>', 'of that console; 0 takes any free one (default: 8080)', parseWholeNumber)
    .action(async (flags: DemoFlags) => (await import('./run-demo.js')).runDemo(flags));
}
