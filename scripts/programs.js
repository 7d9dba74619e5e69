// Finds and runs other programs, with Node alone: this is used before any npm package is installed.
import { spawnSync } from 'node:child_process';
import { lstatSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where set-up puts programs that the system's package manager lacks. */
export const TOOLS_FOLDER = fileURLToPath(new URL('../.tools', import.meta.url));

export function findOnPath(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find(exists);
}

/** Debian and Homebrew put servers in folders that are not on an ordinary user's PATH. */
export function findServer(name) {
  const folders = ['/usr/sbin', '/usr/local/sbin', '/opt/homebrew/sbin', join(TOOLS_FOLDER, name, 'bin')];
  return findOnPath(name) ?? folders.map((folder) => join(folder, name)).find(exists);
}

export function findBrowser() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
  const usualPlaces = [
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    `${process.env.ProgramFiles}\\Google\\Chrome\\Application\\chrome.exe`,
    `${process.env['ProgramFiles(x86)']}\\Microsoft\\Edge\\Application\\msedge.exe`,
  ];
  return process.env.CHROME_PATH ?? names.map(findOnPath).find(Boolean) ?? usualPlaces.find(exists);
}

/** Shows the command's output on standard error, and says whether it succeeded. */
export function run([program, ...args]) {
  return spawnSync(program, args, { stdio: ['inherit', 2, 2] }).status === 0;
}

function exists(path) {
  try {
    // Windows starts winget through an app alias, which stat cannot follow.
    return !(process.platform === 'win32' ? lstatSync : statSync)(path).isDirectory();
  } catch {
    return false;
  }
}
