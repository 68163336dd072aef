/**
 * A lock between processes: a folder holding one file, named after its holder. It is taken by a
 * rename, which fails onto a folder that is not empty. Clearing a dead holder removes only that
 * holder's file, so two waiters can never both take over.
 */
import fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { isAlive } from './child.js';
import { say } from './messages.js';

const RETRY_MS = 100;
const HEARTBEAT_MS = 5_000;
/** Covers a holder whose process id says nothing: on another host, or from before a restart. */
const ABANDONED_AFTER_MS = 120_000;

/**
 * @param {string[]} codes The error codes that only mean that another process came first.
 * @param {() => void} action
 * @returns {boolean} Whether it succeeded.
 */
function attempt(codes, action) {
  try {
    action();
    return true;
  } catch (error) {
    if (codes.includes(/** @type {NodeJS.ErrnoException} */ (error).code ?? '')) return false;
    throw error;
  }
}

/**
 * @param {string} lock
 * @param {string} holder
 */
function release(lock, holder) {
  fs.rmSync(join(lock, holder), { force: true });
  attempt(['ENOENT', 'ENOTEMPTY', 'EEXIST'], () => fs.rmdirSync(lock));
}

/** @param {string} lock */
function clearIfAbandoned(lock) {
  attempt(['ENOENT'], () => {
    for (const holder of fs.readdirSync(lock)) {
      const [pid, host] = holder.split('@');
      const isDead = host === hostname() && !isAlive(Number(pid));
      const silenceMs = Date.now() - fs.statSync(join(lock, holder)).mtimeMs;
      if (isDead || silenceMs > ABANDONED_AFTER_MS) release(lock, holder);
    }
  });
}

/**
 * @param {string} lock
 * @param {string} holder
 */
function take(lock, holder) {
  clearIfAbandoned(lock);
  const claim = `${lock}.${holder}`;
  fs.mkdirSync(claim, { recursive: true });
  fs.writeFileSync(join(claim, holder), '');
  const taken = attempt(['ENOTEMPTY', 'EEXIST', 'EPERM'], () => fs.renameSync(claim, lock));
  if (!taken) release(claim, holder);
  return taken;
}

/**
 * Does the work once no other process holds the lock.
 * @template T
 * @param {string} lock A path that only this module touches.
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withLock(lock, work) {
  const holder = `${process.pid}@${hostname()}`;
  for (let tries = 0; !take(lock, holder); tries++) {
    if (tries === 0) say('Waiting for another command to finish setting up...');
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  const heartbeat = setInterval(() => {
    attempt(['ENOENT'], () => fs.utimesSync(join(lock, holder), new Date(), new Date()));
  }, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    release(lock, holder);
  }
}
