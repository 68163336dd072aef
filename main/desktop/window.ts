import { join } from 'node:path';
import type { BrowserWindow } from 'electron';
import { APP_ROOT } from '../paths.ts';

/** A sandboxed window that can never leave its page. */
export function createWindow(Window: typeof BrowserWindow): BrowserWindow {
  const window = new Window({
    title: 'GEMM Lab',
    width: 1360,
    height: 900,
    minWidth: 720,
    minHeight: 480,
    autoHideMenuBar: true,
    webPreferences: {
      preload: join(APP_ROOT, 'out/preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false, // It would download dictionaries.
    },
  });
  const { webContents } = window;
  webContents.on('will-navigate', (event) => event.preventDefault());
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.session.setPermissionRequestHandler((_contents, permission, decide) => {
    decide(permission === 'clipboard-sanitized-write');
  });
  return window;
}
