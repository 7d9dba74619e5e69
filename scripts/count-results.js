// Prints 'N passed, N failed, N skipped' from Vitest's JSON results and the exit status of `npm test`.
import { existsSync, readFileSync } from 'node:fs';

const [resultsPath, exitStatus] = process.argv.slice(2);
const files = existsSync(resultsPath) ? JSON.parse(readFileSync(resultsPath, 'utf8')).testResults : [];
const tests = files.flatMap((file) => file.assertionResults);
const count = (status, items) => items.filter((item) => item.status === status).length;

const passed = count('passed', tests);
const failedTests = count('failed', tests);
// A file that did not load or whose hook threw is a failure too, as is a failed set-up, build or lint.
const failedFiles = files.filter((file) => file.status === 'failed' && count('failed', file.assertionResults) === 0);
const failed = Math.max(failedTests + failedFiles.length, exitStatus === '0' ? 0 : 1);
console.log(`${passed} passed, ${failed} failed, ${tests.length - passed - failedTests} skipped`);
