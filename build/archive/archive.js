/** The self-contained bundle: GEMM Lab without its window, for a server with no Node. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../launcher/messages.js';
import { ADDON } from '../setup/addon.js';
import { filesUnder, ROOT } from '../setup/project.js';
import { packPiece, replaceFile } from './piece.js';
import { packRuntime } from './runtime.js';

/** @typedef {import('./piece.js').Entry} Entry */

const SQLITE = 'node_modules/better-sqlite3';

/**
 * Each keeps the place that it has in a checkout, so the product finds its files in the same way.
 * @returns {Entry[]}
 */
function productEntries() {
  const paths = [
    'package.json',
    ...readdirSync(ROOT).filter((name) => /^(README|LICEN[SC]E|docs$)/.test(name)),
    ...filesUnder('out/main').filter((file) => file !== 'out/main/desktop.js'),
    'out/renderer',
    ADDON,
    'native/kernels',
    `${SQLITE}/package.json`,
    `${SQLITE}/LICENSE`,
    `${SQLITE}/lib`,
    `${SQLITE}/prebuilds/linux-${process.arch}.node`,
  ];
  return [
    ...paths.map((path) => /** @type {Entry} */ ([join(ROOT, path), path])),
    [join(ROOT, 'node_modules/node-addon-api/LICENSE.md'), 'licenses/node-addon-api/LICENSE.md'],
    [join(import.meta.dirname, 'gemmlab.sh'), 'gemmlab'],
  ];
}

/**
 * Packs what has been built.
 * @param {string} folder
 * @returns {Promise<string>} The archive, in that folder.
 */
export async function makeArchive(folder) {
  if (process.platform !== 'linux') throw new SetupError('The bundle can only be made on Linux.');
  const runtime = await packRuntime();
  const product = await packPiece([...productEntries(), ...runtime.licences], { isLast: true });
  const archive = join(folder, `gemmlab-linux-${process.arch}.tar.xz`);
  replaceFile(archive, Buffer.concat([runtime.piece, product]));
  return archive;
}
