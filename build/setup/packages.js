/** Keeps node_modules as package-lock.json describes it. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { say } from '../launcher/messages.js';
import { runNpm } from '../npm/npm.js';
import { ROOT } from './project.js';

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

async function run() {
  say('Installing npm packages...');
  // `npm ci` empties node_modules first, which would pull it from under a running command.
  const command = existsSync(INSTALLED) ? ['install', '--no-save'] : ['ci'];
  await runNpm('The npm packages could not be installed.', ROOT, [...command, '--include=dev']);
}

/** @type {import('./step.js').Step} */
export const packages = { name: 'packages', isFresh, run };
