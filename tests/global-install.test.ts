/** `npm install -g`, into a prefix of the test's own. It needs npm's registry or its cache. */
import { cpSync, existsSync, globSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { APP_ROOT } from '../main/paths.ts';
import { installedCommand, run } from './support/installed.ts';
import { scratchFolder } from './support/scratch.ts';

const timeout = 900_000;
const NPM_ENV = { npm_config_prefer_offline: 'true', npm_config_audit: 'false' };

function npm(cwd, ...args) {
  return run('npm', args, { cwd, env: { ...process.env, ...NPM_ENV } });
}

async function installGlobally(home, spec) {
  const prefix = join(home, 'global folder');
  await npm(home, 'install', '--global', '--prefix', prefix, spec);
  return { program: join(prefix, 'bin/gemmlab'), root: join(prefix, 'lib/node_modules/gemmlab') };
}

function contentsOf(root) {
  const paths = globSync(['.', '.*', '**/*'], { cwd: root }).sort();
  return paths.map((path) => `${path} ${statSync(join(root, path)).mtimeMs}`);
}

/** The working tree as a repository. Its slowest outputs come along; out/main must be built. */
async function commitWorkingTree(repository) {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const paths = [
    ...(await run('git', listing, { cwd: APP_ROOT })).stdout.split('\0'),
    ...['native/build/Release/gemmlab.node', '.cache/addon.fingerprint'],
    ...['out/renderer', '.cache/renderer.fingerprint'],
  ];
  for (const path of paths.filter((path) => path && existsSync(join(APP_ROOT, path)))) {
    cpSync(join(APP_ROOT, path), join(repository, path), { recursive: true });
  }
  const author = ['-c', 'user.name=test', '-c', 'user.email=', '-c', 'commit.gpgsign=false'];
  const git = (...args) => run('git', [...author, ...args], { cwd: repository });
  await git('init');
  await git('add', '--force', '.');
  await git('commit', '--quiet', '--message', 'The working tree');
}

test('the tarball gives a whole gemmlab, which never writes to itself', { timeout }, async () => {
  const home = scratchFolder();
  await npm(APP_ROOT, 'pack', '--pack-destination', home);
  const [tarball] = globSync(join(home, '*.tgz'));
  const { program, root } = await installGlobally(home, tarball);
  const asInstalled = contentsOf(root);

  const command = installedCommand(program, home);
  await command.expectSweep();
  await command.expectInterface();

  // Electron's npm package is really fetched. Only its runtime is a stand-in.
  const runtime = join(home, 'runtime');
  mkdirSync(runtime);
  writeFileSync(join(runtime, 'electron'), '#!/bin/sh\necho "opened $1"', { mode: 0o755 });
  const desktop = { ...NPM_ENV, DISPLAY: 'stand-in', ELECTRON_OVERRIDE_DIST_PATH: runtime };
  expect(await installedCommand(program, home, desktop).gemmlab('')).toBe(`opened ${root}\n`);
  expect(globSync('cache/electron/*/node_modules/electron/install.js', { cwd: home })).toHaveLength(
    1,
  );

  const maker = join(root, 'build/archive/on-demand.js');
  const bundleFolder = (await run('node', [maker, join(home, 'bundles')])).stdout.trim();
  expect(globSync('*.tar.xz', { cwd: bundleFolder })).toHaveLength(1);

  expect(contentsOf(root)).toEqual(asInstalled);
});

test('a git URL gives a gemmlab that npm has built on the way', { timeout }, async () => {
  const home = scratchFolder();
  const repository = join(home, 'repository');
  await commitWorkingTree(repository);
  const { program, root } = await installGlobally(home, `git+file://${repository}`);
  expect(existsSync(join(root, 'node_modules/vite'))).toBe(false);

  const command = installedCommand(program, home);
  await command.expectSweep();
  await command.expectInterface();
});
