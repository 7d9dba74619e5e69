// Sets up whatever a checkout lacks: npm packages, the build, FFmpeg and, with --browser, the tests' browser and servers.
// With --packages it stops after the npm packages.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser, findOnPath, run } from './programs.js';
import { ensureInstalled, tryToInstallServer } from './system-packages.js';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const modifiedAt = (path) => statSync(path).mtimeMs;

function checkNode() {
  const oldest = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    throw new Error(`Lapwing needs Node ${oldest} or later, and this is ${process.versions.node}.`);
  }
}

function hasPackages() {
  return Object.entries(readJson('package-lock.json').packages).every(([folder, locked]) => {
    const manifest = join(folder, 'package.json');
    return existsSync(manifest) ? readJson(manifest).version === locked.version : locked.optional;
  });
}

function isBuilt() {
  const stamp = 'dist/.built';
  if (!existsSync(stamp)) return false;
  const within = (folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  const sources = ['src', 'console'].filter(existsSync).flatMap(within);
  const inputs = [...sources, 'package-lock.json', 'tsconfig.json', 'scripts/build.js', 'scripts/build-kernels.js'];
  return inputs.every((path) => modifiedAt(path) <= modifiedAt(stamp));
}

function checkEncoder() {
  if (spawnSync('ffmpeg', ['-encoders'], { encoding: 'utf8' }).stdout?.includes('libx264')) return;
  throw new Error("This FFmpeg lacks libx264, which writing video needs. On Fedora, install RPM Fusion's ffmpeg.");
}

function npm(doing, ...args) {
  console.error(`${doing}: npm ${args.join(' ')}`);
  // Windows cannot start npm without a shell, but npm tells its scripts where its own entry point is.
  const entry = process.env.npm_execpath;
  if (!run([...(entry ? [process.execPath, entry] : ['npm']), ...args])) throw new Error(`${doing} failed.`);
}

function setUp() {
  checkNode();
  // npm hands its own flags on to scripts, and `npm pack --dry-run` still builds.
  if (!hasPackages()) npm('Installing npm packages', 'ci', '--include=dev', '--no-audit', '--no-fund', '--no-dry-run');
  if (process.argv.includes('--packages')) return;
  if (!isBuilt()) npm('Building', 'run', 'build');
  ensureInstalled('FFmpeg', () => findOnPath('ffmpeg') && findOnPath('ffprobe'));
  checkEncoder();
  if (process.argv.includes('--browser')) {
    ensureInstalled('Chromium', findBrowser);
    for (const server of ['mediamtx', 'mosquitto', 'nats-server']) tryToInstallServer(server);
  }
}

try {
  setUp();
} catch (error) {
  console.error(`Set-up stopped. ${error.message}`);
  process.exitCode = 1;
}
