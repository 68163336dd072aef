/** Which glibc a set of binaries needs. */
import { readFileSync } from 'node:fs';

/** How a symbol version stands in an ELF string table. glibc's major version has always been 2. */
const VERSION_PREFIX = '\0GLIBC_2.';

/** @param {string} file */
function minorVersionsIn(file) {
  const bytes = readFileSync(file);
  const minors = [];
  for (let at = bytes.indexOf(VERSION_PREFIX); at >= 0; at = bytes.indexOf(VERSION_PREFIX, at)) {
    at += VERSION_PREFIX.length;
    minors.push(parseInt(bytes.toString('latin1', at, at + 3), 10));
  }
  return minors.filter(Number.isInteger);
}

/**
 * The loader refuses a binary that names a symbol version which the system's glibc lacks.
 * @param {string[]} binaries
 * @returns {string} The newest version that any of them names, such as "2.28".
 */
export function leastGlibcOf(binaries) {
  return `2.${Math.max(0, ...binaries.flatMap(minorVersionsIn))}`;
}
