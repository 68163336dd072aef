/** Stands behind every npm script: `node build/run.js TASK ARGS`. */
import { stopWithParent } from './launcher/child.js';
import { launch } from './launcher/launch.js';

const [task = '', ...args] = process.argv.slice(2);

if (process.env.npm_lifecycle_event) {
  // npm runs scripts at the package's root, but the user's paths are relative to where they stand.
  if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
  // npm passes a signal only to the shell between us, which may die without passing it on.
  stopWithParent(process.ppid);
}
void launch(task, args);
