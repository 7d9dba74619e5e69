// Installs a program with the system's own package manager.
import { join } from 'node:path';
import { findOnPath, findServer, run, TOOLS_FOLDER } from './programs.js';

const BROKERS = { mosquitto: ['mosquitto'], 'nats-server': ['nats-server'] };

const MANAGERS = [
  {
    program: 'apt-get',
    needsRoot: true,
    refresh: ['apt-get', 'update'],
    install: ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', 'install', '-y', '--no-install-recommends'],
    packages: { FFmpeg: ['ffmpeg'], Chromium: ['chromium'], ...BROKERS },
  },
  {
    program: 'dnf',
    needsRoot: true,
    install: ['dnf', 'install', '-y'],
    // By file, since the package is ffmpeg-free in Fedora and ffmpeg in RPM Fusion.
    packages: { FFmpeg: ['/usr/bin/ffmpeg'], Chromium: ['chromium'], ...BROKERS },
  },
  {
    program: 'pacman',
    needsRoot: true,
    install: ['pacman', '-S', '--needed', '--noconfirm'],
    packages: { FFmpeg: ['ffmpeg'], Chromium: ['chromium'], ...BROKERS },
  },
  {
    program: 'apk',
    needsRoot: true,
    install: ['apk', 'add', '--no-cache'],
    packages: { FFmpeg: ['ffmpeg'], Chromium: ['chromium'], ...BROKERS },
  },
  {
    program: 'brew',
    install: ['brew', 'install'],
    packages: { FFmpeg: ['ffmpeg'], Chromium: ['--cask', 'google-chrome'], ...BROKERS, mediamtx: ['mediamtx'] },
  },
  {
    program: 'winget',
    install: ['winget', 'install', '--exact', '--id'],
    packages: { FFmpeg: ['Gyan.FFmpeg'], Chromium: ['Google.Chrome'] },
  },
];

/** Makes sure of `name`, or throws an error that says what to do. */
export function ensureInstalled(name, isInstalled) {
  if (isInstalled()) return;
  const manager = MANAGERS.find(({ program }) => findOnPath(program));
  if (!manager) throw new Error(`${name} is missing, and no known package manager is here. Install it and try again.`);
  if (!manager.packages[name]) throw new Error(`${name} is missing, and ${manager.program} has no package for it.`);

  const install = [...manager.install, ...manager.packages[name]];
  const sudo = manager.needsRoot && process.getuid() !== 0 ? ['sudo'] : [];
  if (sudo.length > 0 && !findOnPath('sudo')) {
    throw new Error(`${name} is missing, and there is no sudo. As root, run: ${install.join(' ')}`);
  }
  const command = [...sudo, ...install];
  console.error(`Installing ${name}: ${command.join(' ')}`);
  // One unreachable source fails the refresh, but need not stop the install.
  if (manager.refresh) run([...sudo, ...manager.refresh]);
  if (!run(command)) throw new Error(`Could not install ${name}. This failed: ${command.join(' ')}`);
  if (!isInstalled()) throw new Error(`${name} is installed but not on PATH yet. Open a new terminal and try again.`);
}

/** A server that only tests use. Without it they are skipped, so this never fails. */
export function tryToInstallServer(name) {
  const isInstalled = () => findServer(name);
  if (!isInstalled() && name === 'mediamtx' && findOnPath('micromamba')) {
    const command = ['micromamba', 'create', '-y', '-q', '-p', join(TOOLS_FOLDER, name), '-c', 'conda-forge', name];
    console.error(`Installing ${name}: ${command.join(' ')}`);
    run(command);
  }
  try {
    ensureInstalled(name, isInstalled);
  } catch (error) {
    console.error(`${error.message}\nThe tests that need ${name} are skipped until it is on the PATH.`);
  }
}
