#!/usr/bin/env node
// Each subcommand imports its work only when it runs, so that --help answers at once.
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { InputError } from '../core/errors.js';
import { redact } from '../sources/live/redact.js';
import { registerDemo } from './demo.js';
import { registerDetect } from './detect.js';
import { registerDoctor } from './doctor.js';
import { registerEvaluate } from './evaluate.js';
import { Interrupted } from './interruption.js';
import { registerSimulateDroneRf } from './published-radio.js';
import { registerScenarios } from './scenarios.js';
import { registerTrain } from './train.js';
import { registerWatch } from './watch.js';

const { description, version } = createRequire(import.meta.url)('../../package.json');
const program = new Command('lapwing').description(description).version(version);
// It quotes a wrong argument, which may be a URL with a password.
program.configureOutput({ outputError: (text, write) => write(redact(text)) });

registerDetect(program);
registerWatch(program);
registerDoctor(program);
registerDemo(program);
registerTrain(program);
registerEvaluate(program);
registerScenarios(program);
registerSimulateDroneRf(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof Interrupted) process.exitCode = error.exitStatus;
  else if (error instanceof InputError) {
    console.error(`lapwing: ${error.message}`);
    process.exitCode = 1;
  } else throw error;
}
