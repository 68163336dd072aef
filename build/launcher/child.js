/** Child processes that live and die with this one. */
import { spawn, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { SetupError } from './messages.js';

/** @typedef {import('node:child_process').SpawnOptions} SpawnOptions */
/** @typedef {{ code: number | null, signal: NodeJS.Signals | null }} Ending */

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const PARENT_POLL_MS = 250;

/**
 * Runs a program to its end, passing on the signals that ask this process to stop.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions} options
 * @returns {Promise<Ending & { interruptedBy: NodeJS.Signals | null }>}
 */
export function runChild(program, args, options) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, options);
    /** @type {NodeJS.Signals | null} */
    let interruptedBy = null;
    /** @param {NodeJS.Signals} signal */
    const forward = (signal) => {
      interruptedBy = signal;
      // A terminal sends Ctrl-C to the child too, and a second one would mean "stop at once".
      if (signal !== 'SIGINT' || !isatty(0)) child.kill(signal);
    };
    for (const signal of STOP_SIGNALS) process.on(signal, forward);
    child.on('error', (error) => {
      reject(new SetupError(`${program} cannot be started (${error.message}).`));
    });
    child.on('close', (code, signal) => {
      for (const stopSignal of STOP_SIGNALS) process.off(stopSignal, forward);
      resolve({ code, signal, interruptedBy });
    });
  });
}

/**
 * Ends this process with a child's exit status, or by the signal that ended it.
 * @param {Ending} ending
 * @returns {never}
 */
export function exitLike({ code, signal }) {
  if (signal === null) process.exit(code ?? 1);
  process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]); // Node ignores some signals, such as SIGPIPE.
}

/**
 * Runs a tool with all its output on stderr. Interrupting it ends this process too.
 * @param {string} failure The sentence to fail with.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions} [options]
 */
export async function runTool(failure, program, args, options) {
  const ending = await runChild(program, args, { stdio: ['ignore', 2, 2], ...options });
  if (ending.interruptedBy) exitLike({ code: null, signal: ending.interruptedBy });
  if (ending.code !== 0) throw new SetupError(failure);
}

/** @param {string} program */
export function isInstalled(program) {
  return spawnSync(program, ['--version'], { stdio: 'ignore' }).status === 0;
}

/** @param {number} pid */
export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'EPERM';
  }
}

/**
 * Asks this process to stop once its parent is gone, even if that was killed with SIGKILL.
 * @param {number} parentPid
 */
export function stopWithParent(parentPid) {
  const timer = setInterval(() => {
    // An orphan gets a new parent, except on Windows.
    if (process.ppid === parentPid && isAlive(parentPid)) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, PARENT_POLL_MS);
  timer.unref();
}
