import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The command that starts scripted-engine.ts. */
export function scriptedEngine(env = {}) {
  return {
    program: process.execPath,
    args: [join(import.meta.dirname, 'scripted-engine.ts')],
    env,
  };
}

export function isRunning(pid) {
  try {
    // An orphan that has died stays as a zombie where nothing reaps it, as in a container.
    if (existsSync('/proc/self'))
      return !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
