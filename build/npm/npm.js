/** Runs npm on a folder of our choosing. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SetupError } from '../launcher/messages.js';
import { runScript } from '../setup/project.js';

const FLAGS = [
  // No package needs its install script. better-sqlite3's would download Node's headers, only to
  // find that its binary is already there.
  '--ignore-scripts',
  // An npm that started this process hands down its own settings.
  '--global=false',
  '--location=project',
  '--dry-run=false',
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
];

function findNpm() {
  const bin = dirname(process.execPath);
  const script = 'node_modules/npm/bin/npm-cli.js';
  const candidates = [
    process.env.npm_execpath,
    join(bin, '../lib', script),
    join(bin, script),
    join(bin, 'npm'),
  ];
  const files = candidates.flatMap((path) => (path && existsSync(path) ? realpathSync(path) : []));
  const npm = files.find((file) => file.endsWith('npm-cli.js'));
  if (!npm) throw new SetupError(`npm was not found beside ${process.execPath}.`);
  return npm;
}

/**
 * @param {string} failure The sentence to fail with.
 * @param {string} folder Gets the node_modules.
 * @param {string[]} args
 */
export function runNpm(failure, folder, args) {
  return runScript(failure, findNpm(), [...args, '--prefix', folder, ...FLAGS]);
}
