/** The bundle's Node, with the shared libraries that its rpath finds in ../lib. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { withLock } from '../launcher/lock.js';
import { say, SetupError } from '../launcher/messages.js';
import { canHaveManagedNode, managedNode, USER_CACHE } from '../launcher/node.js';
import { packPiece, replaceFile } from './piece.js';

/** @typedef {import('./piece.js').Entry} Entry */
/** @typedef {{ binaries: Entry[], licences: Entry[], key: string }} Runtime */

/** What every Linux with glibc has. nodejs.org's builds need nothing more. */
const SYSTEM_LIBRARY = /^(libc|libm|libdl|librt|libpthread|libgcc_s|libstdc\+\+)\.so/;

/**
 * @param {string} node
 * @param {string} prefix
 * @returns {Entry[]}
 */
function librariesOf(node, prefix) {
  const env = { ...process.env, LD_LIBRARY_PATH: undefined, LD_PRELOAD: undefined };
  const listing = execFileSync('ldd', [node], { encoding: 'utf8', env });
  return [...listing.matchAll(/=> (.+) \(0x/g)].flatMap(([, path = '']) => {
    const name = basename(path);
    if (path.startsWith(`${prefix}/bin/../lib/`)) return [[path, `runtime/lib/${name}`]];
    if (SYSTEM_LIBRARY.test(name)) return [];
    throw new SetupError(
      `${node} cannot be bundled, since it depends on this system's ${name}: use a Node from ` +
        'https://nodejs.org, or install micromamba, mamba or conda.',
    );
  });
}

/**
 * Conda keeps a package's licences in its download cache, which the package's record names.
 * @param {string} prefix
 * @returns {Entry[]}
 */
function licencesIn(prefix) {
  const folder = join(prefix, 'conda-meta');
  if (!fs.existsSync(folder)) return [[join(prefix, 'LICENSE'), 'licenses/nodejs/LICENSE']];
  const recordFiles = fs.readdirSync(folder).filter((file) => file.endsWith('.json'));
  /** @type {Entry[]} */
  const ofPackages = recordFiles.map((file) => {
    /** @type {unknown} */
    const record = JSON.parse(fs.readFileSync(join(folder, file), 'utf8'));
    const { name, link } = /** @type {{ name: string, link?: { source: string } }} */ (record);
    return [join(link?.source ?? prefix, 'info/licenses'), `licenses/${name}`];
  });
  // GCC's runtime libraries install theirs instead.
  return [[join(prefix, 'share/licenses'), 'licenses'], ...ofPackages];
}

/**
 * The managed Node is preferred even to a newer one at hand: it is built for old systems, and
 * brings a libstdc++ that is new enough for the addon.
 * @returns {Promise<Runtime>}
 */
export async function findRuntime() {
  const node = fs.realpathSync(canHaveManagedNode() ? await managedNode() : process.execPath);
  const prefix = resolve(node, '../..');
  /** @type {Entry[]} */
  const binaries = [[node, 'runtime/bin/node'], ...librariesOf(node, prefix)];
  const licences = licencesIn(prefix).filter(([source]) => fs.existsSync(source));
  return { binaries, licences, key: keyOf(binaries) };
}

/** @param {Entry[]} entries */
function keyOf(entries) {
  const hash = createHash('sha256').update(fs.readFileSync(join(import.meta.dirname, 'piece.js')));
  for (const [source, target] of entries) {
    const { size, mtimeMs } = fs.statSync(source);
    hash.update(`${target} ${size} ${mtimeMs}\n`);
  }
  return hash.digest('hex').slice(0, 16);
}

/**
 * @param {Runtime} runtime
 * @returns {Promise<Buffer>} The archive's first piece.
 */
export async function packRuntime({ binaries, key }) {
  const cached = join(USER_CACHE, 'bundle', `node-${key}.tar.xz`);
  await withLock(`${cached}.lock`, async () => {
    if (fs.existsSync(cached)) return;
    say('Compressing Node (once)...');
    replaceFile(cached, await packPiece(binaries, { isLast: false }));
  });
  return fs.readFileSync(cached);
}
