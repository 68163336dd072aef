/** The desktop host: one window on one lab. */
import type * as Electron from 'electron';
import type { Dispatcher } from '../../core/api.ts';
import { messageOf, UserError } from '../../core/errors.ts';
import { RENDERER_FOLDER } from '../paths.ts';
import { createLab } from '../service/lab.ts';
import { EVENT_CHANNEL } from './channels.ts';
import { answer } from './ipc.ts';
import { PAGE_URL, registerScheme, serveFolder } from './protocol.ts';
import { saveFile } from './save-file.ts';
import { createWindow } from './window.ts';

type ElectronParts = Pick<
  typeof Electron,
  'app' | 'BrowserWindow' | 'dialog' | 'ipcMain' | 'net' | 'protocol'
>;

function connect(
  { ipcMain, dialog }: ElectronParts,
  window: Electron.BrowserWindow,
  lab: Dispatcher,
) {
  answer(ipcMain, 'call', (method, input) => lab.call(String(method), input));
  answer(ipcMain, 'saveFile', async (file) => ({
    ok: true,
    value: await saveFile(dialog, window, file),
  }));
  const { webContents } = window;
  lab.subscribe((event) => {
    if (!webContents.isDestroyed()) webContents.send(EVENT_CHANNEL, event);
  });
}

function fail({ app, dialog }: ElectronParts, title: string, error: unknown) {
  console.error(messageOf(error));
  dialog.showErrorBox(title, messageOf(error));
  app.exit(error instanceof UserError ? 2 : 1);
}

async function open(electron: ElectronParts, databaseFile: string) {
  const { app } = electron;
  const lab = createLab({ databaseFile });
  // The database opens on first use. A window without it would be of no use, so find out now.
  await lab.api.listRuns({});
  // Quitting waits until the engine has stopped and the database is closed.
  app.once('will-quit', (event) => {
    event.preventDefault();
    lab.close().then(
      () => app.exit(0),
      (error: unknown) => fail(electron, 'GEMM Lab did not close cleanly', error),
    );
  });

  serveFolder(electron.protocol, electron.net, RENDERER_FOLDER);
  const window = createWindow(electron.BrowserWindow);
  connect(electron, window, lab);
  await window.loadURL(PAGE_URL).catch((error: unknown) => {
    // Closing the window while it loads is no failure.
    if (!window.isDestroyed()) throw error;
  });
}

export function startDesktop(electron: ElectronParts, databaseFile: string): void {
  const { app } = electron;
  // Otherwise the window would draw on the GPU that is being measured.
  app.disableHardwareAcceleration();
  registerScheme(electron.protocol);
  app.on('window-all-closed', () => app.quit());
  // Not awaited: Electron becomes ready only after its entry module has finished.
  app
    .whenReady()
    .then(() => open(electron, databaseFile))
    .catch((error: unknown) => fail(electron, 'GEMM Lab cannot start', error));
}
