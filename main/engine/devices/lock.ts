import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addon } from '../addon.ts';

/** One folder for the whole machine: `tmpdir()` may differ between two users, or two shells. */
const SHARED_FOLDER = process.platform === 'win32' ? tmpdir() : '/tmp';

/** Takes a device for this engine until it exits, after any other engine that has it. */
export function lockDevice(identity: string, onWait: () => void): void {
  const folder = process.env.GEMMLAB_LOCK_DIR ?? SHARED_FOLDER;
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `gemmlab-${identity}.lock`);
  if (addon.process.lockFile(file, false)) return;
  onWait();
  addon.process.lockFile(file, true);
}
