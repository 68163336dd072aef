/** The checkout's folders, and the Node programs in it. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { runTool } from '../launcher/child.js';
import { ROOT } from '../launcher/layout.js';

export { ROOT };
/** Locks, fingerprints and half-made outputs. */
export const WORK_FOLDER = join(ROOT, '.cache');
/** Makes the `node` that tools find by name the one that is running. */
export const TOOL_PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);

/**
 * The files at or under a path, in order, without the addon's build folder.
 * @param {string} path Relative to the root, as are the results.
 * @returns {string[]}
 */
export function filesUnder(path) {
  const absolute = join(ROOT, path);
  if (path === 'native/build' || !existsSync(absolute)) return [];
  if (!statSync(absolute).isDirectory()) return [path];
  const names = readdirSync(absolute).sort();
  return names.flatMap((name) => filesUnder(`${path}/${name}`));
}

/**
 * Runs a Node program at the root, with its output on stderr.
 * @param {string} failure The sentence to fail with.
 * @param {string} script
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env] Added to this process's own.
 */
export function runScript(failure, script, args, env) {
  const options = { cwd: ROOT, env: { ...process.env, PATH: TOOL_PATH, ...env } };
  return runTool(failure, process.execPath, [resolve(ROOT, script), ...args], options);
}
