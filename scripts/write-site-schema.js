// Writes the site file's JSON Schema from the built code. A test fails when the two differ.
import { writeFileSync } from 'node:fs';
import { siteJsonSchema } from '../dist/station/site/schema.js';

writeFileSync(new URL('../docs/site.schema.json', import.meta.url), `${JSON.stringify(siteJsonSchema(), null, 2)}\n`);
