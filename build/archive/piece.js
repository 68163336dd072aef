/** Pieces of a .tar.xz. Both formats concatenate, so a piece that never changes is packed once. */
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { runTool } from '../launcher/child.js';

/** @typedef {[source: string, target: string]} Entry A file or folder, and its place in gemmlab/. */

/** Two empty blocks end a tar archive, so only the last piece may have them. */
const END_MARKER_BYTES = 1024;
const TAR_FLAGS = [
  '--blocking-factor=1',
  '--sort=name',
  '--owner=0',
  '--group=0',
  '--mode=u+w,go=u-w',
];

/**
 * @param {Entry[]} entries
 * @param {{ isLast: boolean, texts?: Record<string, string> }} options `texts` are more files.
 * @returns {Promise<Buffer>}
 */
export async function packPiece(entries, { isLast, texts = {} }) {
  const stage = fs.mkdtempSync(join(tmpdir(), 'gemmlab-bundle-'));
  try {
    for (const [source, target] of entries) {
      const copy = join(stage, 'gemmlab', target);
      fs.mkdirSync(dirname(copy), { recursive: true });
      fs.cpSync(fs.realpathSync(source), copy, { recursive: true });
    }
    for (const [target, text] of Object.entries(texts)) {
      fs.writeFileSync(join(stage, 'gemmlab', target), text);
    }
    const tar = join(stage, 'piece.tar');
    await runTool('tar failed.', 'tar', [...TAR_FLAGS, '-cf', tar, '-C', stage, 'gemmlab']);
    if (!isLast) fs.truncateSync(tar, fs.statSync(tar).size - END_MARKER_BYTES);
    await runTool('xz failed.', 'xz', ['-3', '--threads=0', tar]);
    return fs.readFileSync(`${tar}.xz`);
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

/**
 * Readers see the old file or the new one, never a part.
 * @param {string} file
 * @param {Buffer | string} bytes
 */
export function replaceFile(file, bytes) {
  const partial = `${file}.${process.pid}`;
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(partial, bytes);
  fs.renameSync(partial, file);
}
