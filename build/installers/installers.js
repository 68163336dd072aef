/** Makes the installers of what has been built, with electron-builder. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DESCRIPTION_NAME, makeArchive } from '../archive/archive.js';
import { SetupError } from '../launcher/messages.js';
import { ROOT, runScript } from '../setup/project.js';
import { maintainer } from './origin.js';

const DIST = join(ROOT, 'dist');

/** Leaves the Linux bundle where electron.config.ts takes it from. */
async function provideBundle() {
  if (process.platform === 'linux') {
    await makeArchive(DIST);
  } else if (!existsSync(join(DIST, DESCRIPTION_NAME))) {
    throw new SetupError(
      'Installers carry the Linux bundle: run "npm run bundle" on Linux at this commit, and ' +
        `copy the archive and ${DESCRIPTION_NAME} into ${DIST}.`,
    );
  }
}

/** @param {string[]} args For electron-builder. */
export async function makeInstallers(args) {
  if (process.platform === 'linux' && !args.includes('--dir') && maintainer() === null) {
    throw new SetupError(
      "A .deb names its maintainer: set DEBFULLNAME and DEBEMAIL, or git's user.name and user.email.",
    );
  }
  await provideBundle();
  const flags = ['--config', 'electron.config.ts', '--publish', 'never', ...args];
  await runScript('electron-builder failed.', 'node_modules/electron-builder/cli.js', flags);
}
