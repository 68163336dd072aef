/** Finds and fetches Electron's runtime. Importing `electron` from Node would always fetch it. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The folder of the `electron` npm package, or null if this installation has none. */
export function findElectronPackage(appRoot: string): string | null {
  try {
    return dirname(createRequire(join(appRoot, 'package.json')).resolve('electron/package.json'));
  } catch {
    return null;
  }
}

/** Electron's executable, or null if it has not been downloaded. */
export function findRuntime(electronPackage: string): string | null {
  const pathFile = join(electronPackage, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? join(electronPackage, 'dist');
  const executable = join(folder, name);
  return existsSync(executable) ? executable : null;
}

/** Runs Electron's own installer, which checks the download. Null if it failed. */
export async function downloadRuntime(electronPackage: string): Promise<string | null> {
  process.stderr.write('Downloading the Electron runtime (once)...\n');
  const installer = spawn(process.execPath, [join(electronPackage, 'install.js')], {
    stdio: 'ignore',
  });
  await once(installer, 'exit');
  return findRuntime(electronPackage);
}
