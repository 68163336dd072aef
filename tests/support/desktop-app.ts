/** Runs the built main and preload bundles, with the real service, on a stand-in for Electron. */
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { APP_ROOT } from '../../main/paths.ts';
import { standInElectron } from './electron.ts';
import { scratchFolder } from './scratch.ts';

export async function startApp(db, options = {}) {
  const electron = standInElectron({ userData: scratchFolder(), ...options });
  vi.resetModules();
  vi.doMock('electron', () => ({ default: electron }));
  process.argv = ['electron', APP_ROOT, `--db=${db}`, '--no-sandbox'];
  await import(join(APP_ROOT, 'out/main/desktop.js'));
  return electron;
}

export async function openWindow(db = join(scratchFolder(), 'lab.db'), options = {}) {
  const electron = await startApp(db, options);
  await expect.poll(() => electron.BrowserWindow.all[0]?.page).toBeDefined();
  const [window] = electron.BrowserWindow.all;
  /** Agrees to stop a sweep, if there is one. */
  const close = async () => {
    electron.dialog.showMessageBox.mockResolvedValue({ response: 1 });
    window.close();
    await expect.poll(() => electron.app.exit).toHaveBeenCalledWith(0);
  };
  onTestFinished(close);
  return { electron, window, bridge: window.page.gemmlab, close };
}
