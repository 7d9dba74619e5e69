// The process in which main.ts runs one suite. Each table is printed as soon as it is measured.
import type { Suite } from './suite.js';

const [name, settings] = process.argv.slice(2);
const { suite }: { suite: Suite } = await import(`./suites/${name}.js`);
let separator = '';
for await (const part of suite(JSON.parse(settings!))) {
  console.log(separator + part);
  separator = '\n';
}
