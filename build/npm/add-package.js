/** `node add-package.js FOLDER SPEC` installs one npm package into FOLDER/node_modules. */
import { withLock } from '../launcher/lock.js';
import { runNpm } from './npm.js';

const [folder, spec] = /** @type {[string, string]} */ (process.argv.slice(2));

try {
  await withLock(`${folder}.lock`, () =>
    runNpm(`${spec} could not be installed.`, folder, [
      'install',
      '--save',
      '--package-lock',
      spec,
    ]),
  );
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
