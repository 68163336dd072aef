/** `node on-demand.js SHELF` prints the folder of this installation's bundle, made if need be. */
import { cachedArchive } from './archive.js';

try {
  console.log(await cachedArchive(/** @type {string} */ (process.argv[2])));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
