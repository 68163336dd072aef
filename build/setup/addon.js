/** Compiles the native addon with node-gyp. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { isInstalled } from '../launcher/child.js';
import { ADDON, IS_CHECKOUT } from '../launcher/layout.js';
import { SetupError } from '../launcher/messages.js';
import { filesUnder, runScript } from './project.js';
import { stepFromFiles } from './step.js';

/** Names a missing tool in a sentence, where node-gyp would print pages. */
function checkTools() {
  if (process.platform === 'win32') return; // There node-gyp finds them through the registry.
  const { CXX, MAKE, PYTHON, npm_config_python } = process.env;
  const compiler = CXX?.split(' ')[0] ?? (process.platform === 'darwin' ? 'c++' : 'g++');
  const tools = {
    [`a C++ compiler (${compiler})`]: [compiler],
    make: [MAKE ?? 'make'],
    'Python 3': [npm_config_python, PYTHON, 'python3', 'python'],
  };
  const missing = Object.entries(tools)
    .filter(([, programs]) => !programs.some((program) => program && isInstalled(program)))
    .map(([name]) => name);
  if (missing.length > 0) {
    throw new SetupError(
      `Building GEMM Lab needs ${new Intl.ListFormat('en').format(missing)}; on Debian or ` +
        'Ubuntu, run "sudo apt install g++ make python3".',
    );
  }
}

/** An installed package has no devDependencies, but npm names its own node-gyp to its hooks. */
function findNodeGyp() {
  const ofNpm = IS_CHECKOUT ? undefined : process.env.npm_config_node_gyp;
  return ofNpm ?? createRequire(import.meta.url).resolve('node-gyp/bin/node-gyp.js');
}

async function make() {
  checkTools();
  // Given as npm settings, which node-gyp ranks above its own flags.
  /** @type {NodeJS.ProcessEnv} */
  const env = { npm_config_loglevel: 'error', npm_config_jobs: String(availableParallelism()) };
  // With Node's own headers at hand, node-gyp downloads nothing.
  const nodePrefix = resolve(process.execPath, '../..');
  if (existsSync(join(nodePrefix, 'include/node/node_api.h'))) env.npm_config_nodedir = nodePrefix;
  const args = ['configure', 'build', '--directory=native'];
  await runScript('The native addon did not compile.', findNodeGyp(), args, env);
}

export const addon = stepFromFiles({
  name: 'addon',
  output: ADDON,
  inputs: () => [
    'node_modules/node-addon-api/package.json',
    ...filesUnder('native/binding.gyp'),
    ...filesUnder('native/src'),
    // The CPU code shares headers with the kernels.
    ...filesUnder('native/kernels').filter((file) => !file.endsWith('.cu')),
  ],
  make,
});
