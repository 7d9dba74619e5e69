// Takes the files that a table lists out of Debian 12's packages, without installing any, and credits them.
// A row of the table is a package, a licence, a part and a folder, and ends with one file name a column.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';

const COPYRIGHT_KEPT_IN = { 'gimp-help-en': 'gimp-help-common' };

function readTable(tableName) {
  const [, ...rows] = readFileSync(new URL(tableName, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return rows.flatMap((row) => {
    const [packageName, licence, part, folder, ...names] = row.split('\t');
    return names.map((name) => ({ packageName, licence, part, path: `${folder}/${name}` }));
  });
}

function unpack(packageName, root) {
  execFileSync('apt-get', ['download', '-qq', packageName], { cwd: root, stdio: 'inherit' });
  const archive = readdirSync(root).find((name) => name.startsWith(`${packageName}_`));
  execFileSync('dpkg', ['-x', archive, '.'], { cwd: root, stdio: 'inherit' });
}

async function gatherPackage(packageName, entries, output, { unpackArchives, convert }) {
  const root = mkdtempSync(join(tmpdir(), 'lapwing-package-'));
  try {
    const copyrightPackage = COPYRIGHT_KEPT_IN[packageName] ?? packageName;
    for (const name of new Set([packageName, copyrightPackage])) unpack(name, root);
    unpackArchives(root);
    const authors = `copyright/${packageName}.txt`;
    copyFileSync(join(root, 'usr/share/doc', copyrightPackage, 'copyright'), join(output, authors));
    const credits = [];
    for (const entry of entries) {
      credits.push([await convert(entry, root, output), packageName, entry.path, entry.licence, authors]);
    }
    return credits;
  } finally {
    rmSync(root, { recursive: true });
  }
}

/**
 * Fills the folder that the command line names. `steps.unpackArchives(root)` opens the archives within a package, and
 * `steps.convert(entry, root, output)` writes one entry of the table and returns its path within `output`.
 */
export async function gather(tableName, steps) {
  if (process.argv.length !== 3) {
    console.error(`Usage, on Debian 12 after apt-get update: node scripts/${basename(process.argv[1])} DIR`);
    process.exit(2);
  }
  const output = resolve(process.argv[2]);
  mkdirSync(join(output, 'copyright'), { recursive: true });
  const table = readTable(tableName);
  const credits = [['file', 'package', 'path', 'licence', 'authors']];
  for (const packageName of new Set(table.map((entry) => entry.packageName))) {
    const entries = table.filter((entry) => entry.packageName === packageName);
    credits.push(...(await gatherPackage(packageName, entries, output, steps)));
    console.error(`${packageName}: ${entries.length} files`);
  }
  writeFileSync(join(output, 'credits.csv'), credits.map((row) => `"${row.join('","')}"\n`).join(''));
}
