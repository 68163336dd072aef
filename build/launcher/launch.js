/**
 * Runs a task under a Node that is new enough. This folder has no dependencies and keeps to syntax
 * that Node 14 reads, since it runs before anything is installed.
 */
import { exitLike, runChild, stopWithParent } from './child.js';
import { SetupError } from './messages.js';
import { managedNode, NODE_MAJOR } from './node.js';

/** Runs this same script again under the managed Node, and ends as it does. */
async function relaunch() {
  const node = await managedNode();
  const env = { ...process.env, GEMMLAB_LAUNCHER_PID: String(process.pid) };
  exitLike(await runChild(node, process.argv.slice(1), { stdio: 'inherit', env }));
}

/**
 * @param {string} task
 * @param {string[]} args
 */
export async function launch(task, args) {
  const launcherPid = process.env.GEMMLAB_LAUNCHER_PID;
  delete process.env.GEMMLAB_LAUNCHER_PID;
  if (launcherPid) stopWithParent(Number(launcherPid));

  try {
    if (parseInt(process.versions.node, 10) >= NODE_MAJOR) {
      const { runTask } = await import('../tasks.js');
      await runTask(task, args);
    } else if (launcherPid) {
      throw new SetupError(`${process.execPath} should be Node ${NODE_MAJOR}, but is older.`);
    } else {
      await relaunch();
    }
  } catch (error) {
    console.error(error instanceof SetupError ? error.message : error);
    process.exit(1);
  }
}
