import { Option } from 'commander';
import { DEFAULT_SENSITIVITY } from '../core/sensitivity.js';
import { parseScore } from './option-parsers.js';

export function sensitivityOption(): Option {
  return new Option(
    '--sensitivity <level>',
    `from 0, for the fewest false alarms, to 1, for the fewest missed drones (default: ${DEFAULT_SENSITIVITY})`,
  ).argParser(parseScore);
}
