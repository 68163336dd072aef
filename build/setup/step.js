/** Build steps, which run only when stale and in one process at a time. */
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../launcher/lock.js';
import { say } from '../launcher/messages.js';
import { ROOT, WORK_FOLDER } from './project.js';

/**
 * @typedef {object} Step
 * @property {string} name
 * @property {() => boolean} isFresh
 * @property {() => Promise<void>} run
 */

/** @param {string[]} files */
export function fingerprintOf(files) {
  const hash = createHash('sha256').update(`${process.platform} ${process.arch}`);
  for (const file of files) hash.update(`\0${file}\0`).update(readFileSync(join(ROOT, file)));
  return hash.digest('hex');
}

/**
 * A step that is fresh while its output exists and its inputs read as they did when it was made.
 * @param {{ name: string, inputs: () => string[], output: string, make: () => Promise<void> }} rule
 * @returns {Step}
 */
export function stepFromFiles({ name, inputs, output, make }) {
  const stamp = join(WORK_FOLDER, `${name}.fingerprint`);
  return {
    name,
    isFresh: () =>
      existsSync(join(ROOT, output)) &&
      existsSync(stamp) &&
      readFileSync(stamp, 'utf8') === fingerprintOf(inputs()),
    async run() {
      say(`Building ${output}...`);
      // Taken first, so that an edit made during the build leaves the step stale.
      const fingerprint = fingerprintOf(inputs());
      rmSync(stamp, { force: true });
      await make();
      writeFileSync(stamp, fingerprint);
    },
  };
}

/** @param {Step} step */
export async function bringUpToDate(step) {
  if (step.isFresh()) return;
  await withLock(join(WORK_FOLDER, `${step.name}.lock`), async () => {
    if (!step.isFresh()) await step.run();
  });
}
