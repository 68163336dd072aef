/** Keeps node_modules as package-lock.json describes it. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { say, SetupError } from '../launcher/messages.js';
import { ROOT, runScript } from './project.js';

/** @typedef {Record<string, { version?: string, optional?: boolean } | undefined>} Packages */

/** npm writes this last, as its record of what it installed. */
const INSTALLED = join(ROOT, 'node_modules/.package-lock.json');

/** @param {string} lockFile */
function packagesIn(lockFile) {
  /** @type {unknown} */
  const lock = JSON.parse(readFileSync(lockFile, 'utf8'));
  return /** @type {{ packages: Packages }} */ (lock).packages;
}

function isFresh() {
  if (!existsSync(INSTALLED)) return false;
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json'))).every(([path, wanted]) => {
    const found = installed[path];
    return found ? found.version === wanted?.version : path === '' || wanted?.optional;
  });
}

function findNpm() {
  const bin = dirname(process.execPath);
  const script = 'node_modules/npm/bin/npm-cli.js';
  const candidates = [process.env.npm_execpath, join(bin, '../lib', script), join(bin, script)];
  const npm = candidates.find((path) => path?.endsWith('npm-cli.js') && existsSync(path));
  if (!npm) throw new SetupError(`npm was not found: run "npm ci" in ${ROOT}.`);
  return npm;
}

async function run() {
  say('Installing npm packages...');
  // `npm ci` empties node_modules first, which would pull it from under a running command.
  const command = existsSync(INSTALLED) ? ['install', '--no-save'] : ['ci'];
  // No package needs its install script. better-sqlite3's would download Node's headers, only to
  // find that its binary is already there.
  const flags = [
    '--ignore-scripts',
    '--include=dev',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  await runScript('The npm packages could not be installed.', findNpm(), [...command, ...flags]);
}

/** @type {import('./step.js').Step} */
export const packages = { name: 'packages', isFresh, run };
