/** Puts a user's file and its neighbours where nvcc or Python can read them. */
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { checkFile } from '../../../core/kernels/kernel-file.ts';
import { ALL_EXTENSIONS } from '../../../core/kernels/user-code.ts';
import type { KernelFile } from '../../../core/model/implementation.ts';
import { CACHE_FOLDER } from '../../paths.ts';
import { dropOldEntries } from '../disk-cache.ts';

export interface Sources {
  /** Of the file itself. */
  path: string;
  /** They go before any that the user's flags name. */
  includeFolders: string[];
  /** Where the files are that words of the user's flags name. */
  inFlags: Map<string, string>;
}

function holds(path: string, text: string): boolean {
  try {
    return statSync(path).isFile() && new TextDecoder().decode(readFileSync(path)) === text;
  } catch {
    return false;
  }
}

/**
 * The user's own files, so long as they hold the run's text: all else that lies beside them, such
 * as a built extension, then works too. Otherwise a copy in the cache. The paths are absolute.
 */
export function sourcesOnDisk(file: KernelFile): Sources {
  // The neighbours' paths have passed their schema, and this holds the name to the same rule.
  checkFile(file, ALL_EXTENSIONS);
  const {
    root,
    folder = '',
    includeFolders = [],
    files = {},
    inFlags = {},
  } = file.neighbours ?? {};
  const ownPath = posix.join(folder, file.name);
  const texts = Object.entries({ ...files, [ownPath]: file.source });
  const under = (top: string): Sources => ({
    path: join(top, ownPath),
    includeFolders: includeFolders.map((each) => join(top, each)),
    inFlags: new Map(Object.entries(inFlags).map(([word, each]) => [word, join(top, each)])),
  });
  const differing = (top: string) => texts.filter(([path, text]) => !holds(join(top, path), text));
  if (root !== undefined && differing(root).length === 0) return under(root);

  const key = createHash('sha256').update(JSON.stringify(texts)).digest('hex');
  const copy = join(CACHE_FOLDER, 'sources', key.slice(0, 24));
  for (const [path, text] of differing(copy)) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileAtomic.sync(join(copy, path), text, { fsync: false });
  }
  // No engine may drop a copy that is in use.
  utimesSync(copy, new Date(), new Date());
  dropOldEntries('sources');
  return under(copy);
}
