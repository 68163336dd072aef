/**
 * `node hooks.js prepare|postinstall`, which npm runs by itself. Neither does anything for a plain
 * `npm install` in a checkout, and both start on an old Node.
 */
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { launch } from '../launcher/launch.js';
import { ADDON, IS_CHECKOUT, ROOT } from '../launcher/layout.js';

/**
 * For `npm install -g GIT_URL`, npm runs `npm install` in a temporary clone, and that inherits
 * `--global`. So instead of fetching the devDependencies, it links the clone into the global
 * folder, where the real installation would be written through the link and deleted with the clone.
 * It also deletes the dependencies that were already unpacked there, which is why package.json has
 * them bundled.
 */
function unlinkTemporaryClone() {
  const { _PACOTE_NO_PREPARE_: isTemporaryClone, npm_config_global_prefix: prefix } = process.env;
  if (!isTemporaryClone || !prefix) return;
  const link = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/gemmlab');
  if (!existsSync(link) || realpathSync(link) !== ROOT) return;
  unlinkSync(link);
  mkdirSync(link);
}

function wasStartedInCheckout() {
  return `${realpathSync(process.env.INIT_CWD || '.')}${sep}`.startsWith(`${ROOT}${sep}`);
}

function addonLoads() {
  try {
    createRequire(import.meta.url)(join(ROOT, ADDON));
    return true;
  } catch {
    return false;
  }
}

const hook = process.argv[2];
// npm is about to pack a clone. The build fetches the packages that it needs.
if (hook === 'prepare' && !wasStartedInCheckout()) void launch('build', []);
if (hook === 'postinstall' && IS_CHECKOUT) unlinkTemporaryClone();
// A tarball holds the addon of the system that packed it.
if (hook === 'postinstall' && !IS_CHECKOUT && !addonLoads()) void launch('build', ['addon']);
