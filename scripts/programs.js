// Finds and runs other programs, with Node alone: this is used before any npm package is installed.
import { spawnSync } from 'node:child_process';
import { lstatSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findOnPath(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find(exists);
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
