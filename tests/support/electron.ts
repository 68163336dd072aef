import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { runInNewContext } from 'node:vm';
import { vi } from 'vitest';

/** Runs a preload as Electron's sandbox does: CommonJS, with no module but `electron`. */
function runPreload(file, ipcRenderer) {
  const page = {};
  const contextBridge = { exposeInMainWorld: (name, value) => (page[name] = value) };
  const require = (name) => {
    if (name !== 'electron') throw new Error(`A sandboxed preload cannot require ${name}.`);
    return { contextBridge, ipcRenderer };
  };
  runInNewContext(readFileSync(file, 'utf8'), { require, exports: {} });
  return page;
}

function standInWindows(invoke) {
  return class BrowserWindow {
    static all = [];
    ipcRenderer = new EventEmitter();
    webContents = Object.assign(new EventEmitter(), {
      session: { setPermissionRequestHandler: vi.fn() },
      setWindowOpenHandler: vi.fn(),
      isDestroyed: () => false,
      send: (channel, value) => this.ipcRenderer.emit(channel, {}, structuredClone(value)),
    });

    constructor(options) {
      this.options = options;
      BrowserWindow.all.push(this);
    }

    isDestroyed = () => false;

    async loadURL(url) {
      this.url = url;
      this.ipcRenderer.invoke = (...message) => invoke({ url, parent: null }, ...message);
      this.page = runPreload(this.options.webPreferences.preload, this.ipcRenderer);
    }
  };
}

/** A stand-in for the `electron` module, with its rules on ordering and on cloning messages. */
export function standInElectron() {
  const handlers = new Map();
  const invoke = async (senderFrame, channel, ...args) =>
    structuredClone(await handlers.get(channel)({ senderFrame }, ...structuredClone(args)));

  let isReady = false;
  const onlyBeforeReady = () =>
    vi.fn(() => {
      if (isReady) throw new Error('This can only be called before the app is ready.');
    });

  const app = Object.assign(new EventEmitter(), {
    disableHardwareAcceleration: onlyBeforeReady(),
    whenReady: () => new Promise(setImmediate).then(() => (isReady = true)),
    exit: vi.fn(),
    quit() {
      const preventDefault = vi.fn();
      app.emit('will-quit', { preventDefault });
      if (preventDefault.mock.calls.length === 0) app.exit(0);
    },
  });

  return {
    app,
    BrowserWindow: standInWindows(invoke),
    dialog: { showSaveDialog: vi.fn(), showErrorBox: vi.fn() },
    ipcMain: { handle: (channel, handler) => handlers.set(channel, handler) },
    net: { fetch: async (url) => new Response(await readFile(new URL(url))) },
    protocol: { registerSchemesAsPrivileged: onlyBeforeReady(), handle: vi.fn() },
    /** Sends a request as if from the given frame. */
    invoke,
  };
}
