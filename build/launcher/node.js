/** The managed Node: conda-forge's, installed once into the user's cache. */
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isInstalled, runTool } from './child.js';
import { withLock } from './lock.js';
import { say, SetupError } from './messages.js';

export const NODE_MAJOR = 24;
export const USER_CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gemmlab');

const PREFIX = join(USER_CACHE, `node${NODE_MAJOR}`);
const EXECUTABLE = join(PREFIX, process.platform === 'win32' ? 'node.exe' : 'bin/node');
/** Exists while an installation is under way, and so after one that was cut short. */
const UNFINISHED = `${PREFIX}.unfinished`;

function isReady() {
  return existsSync(EXECUTABLE) && !existsSync(UNFINISHED);
}

function findConda() {
  // A shell's activation often defines these as functions, with the real program in a variable.
  const { MAMBA_EXE, CONDA_EXE } = process.env;
  const candidates = ['micromamba', 'mamba', 'conda', MAMBA_EXE, CONDA_EXE];
  return candidates.find((program) => program && isInstalled(program));
}

export function canHaveManagedNode() {
  return isReady() || findConda() !== undefined;
}

async function install() {
  const conda = findConda();
  if (!conda) {
    throw new SetupError(
      `GEMM Lab needs Node ${NODE_MAJOR} or newer, and this is ${process.version}: install it ` +
        'from https://nodejs.org, or install micromamba, mamba or conda to have it fetched.',
    );
  }
  say(`Installing Node ${NODE_MAJOR} into ${PREFIX} (once)...`);
  writeFileSync(UNFINISHED, '');
  rmSync(PREFIX, { recursive: true, force: true });
  const source = ['--override-channels', '--channel', 'conda-forge', `nodejs=${NODE_MAJOR}`];
  const args = ['create', '--yes', '--quiet', '--prefix', PREFIX, ...source];
  await runTool(`${conda} could not install Node ${NODE_MAJOR}.`, conda, args);
  rmSync(UNFINISHED);
}

/** @returns {Promise<string>} The executable, installed first if need be. */
export async function managedNode() {
  if (!isReady()) {
    await withLock(`${PREFIX}.lock`, async () => {
      if (!isReady()) await install();
    });
  }
  return EXECUTABLE;
}
