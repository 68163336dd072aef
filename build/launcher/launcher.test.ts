import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, describe, expect, test } from 'vitest';
import { scratchFolder } from '../../tests/support/scratch.ts';

const CLAIM_NODE_20 = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'})`;

/** Takes the place of the real tasks, around the real launcher. */
const TASKS = `
  import { appendFileSync } from 'node:fs';
  import { withLock } from './launcher/lock.js';
  const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  async function stay() {
    process.on('SIGTERM', () => (console.log('stopped'), process.exit(7)));
    console.log('ready');
    await wait(600_000);
  }
  async function takeTurn() {
    appendFileSync('turns', '(');
    await wait(200);
    appendFileSync('turns', ')');
  }
  export async function runTask(task, args) {
    if (task === 'stay') await withLock('lock', stay);
    if (task === 'turn') await withLock('lock', takeTurn);
    if (task === 'echo') console.log(JSON.stringify({ args, cwd: process.cwd() }));
    if (task === 'echo') process.exitCode = 2;
  }`;

let folder;

beforeEach(() => {
  folder = scratchFolder();
  cpSync(import.meta.dirname, join(folder, 'launcher'), { recursive: true });
  cpSync(join(import.meta.dirname, '../run.js'), join(folder, 'run.js'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, 'tasks.js'), TASKS);
});

function start(args, env = {}) {
  const child = spawn(process.execPath, ['--import', CLAIM_NODE_20, 'run.js', ...args], {
    cwd: folder,
    env: { XDG_CACHE_HOME: folder, PATH: folder, ...env },
  });
  let stdout = '';
  child.stdout.on('data', (data) => (stdout += data));
  // `close` waits for every process that holds the pipes, not only the launcher.
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(
    ([[status], stderr]) => ({ status, stdout, stderr }),
  );
  return { child, ended, ready: () => once(child.stdout, 'data') };
}

test('an old Node with no conda is told what to install', async () => {
  const { status, stdout, stderr } = await start(['echo']).ended;
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(/^GEMM Lab needs Node 24 or newer.*micromamba.*\n$/);
});

describe('under the managed Node', () => {
  beforeEach(() => {
    mkdirSync(join(folder, 'gemmlab/node24/bin'), { recursive: true });
    symlinkSync(process.execPath, join(folder, 'gemmlab/node24/bin/node'));
  });

  test("arguments, the caller's folder and the exit status are kept", async () => {
    const cwd = scratchFolder();
    const npm = { npm_lifecycle_event: 'cli', INIT_CWD: cwd };
    const { status, stdout, stderr } = await start(['echo', 'a b', '--c'], npm).ended;
    expect(JSON.parse(stdout)).toEqual({ args: ['a b', '--c'], cwd });
    expect({ status, stderr }).toEqual({ status: 2, stderr: '' });
  });

  test.each([
    ['SIGTERM', 7],
    ['SIGKILL', null],
  ])('%s to the launcher stops the task', async (signal, status) => {
    const { child, ended, ready } = start(['stay']);
    await ready();
    child.kill(signal);
    expect(await ended).toMatchObject({ status, stdout: 'ready\nstopped\n' });
  });

  test('commands take turns at a lock, even one left by a dead holder', async () => {
    const holder = start(['stay']);
    await holder.ready();
    holder.child.kill();
    await holder.ended;
    expect(existsSync(join(folder, 'lock'))).toBe(true);

    await Promise.all([1, 2, 3].map(() => start(['turn']).ended));
    expect(readFileSync(join(folder, 'turns'), 'utf8')).toBe('()()()');
  });
});
