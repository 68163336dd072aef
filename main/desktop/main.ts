/** Electron's entry point. It takes `--db FILE`; other flags are Chromium's. */
import { parseArgs } from 'node:util';
import { app, BrowserWindow, dialog, ipcMain, net, protocol } from 'electron';
import { DEFAULT_DATABASE } from '../paths.ts';
import { startDesktop } from './shell.ts';

const { db } = parseArgs({
  args: process.argv.slice(1),
  options: { db: { type: 'string' } },
  strict: false,
}).values;

startDesktop(
  { app, BrowserWindow, dialog, ipcMain, net, protocol },
  typeof db === 'string' ? db : DEFAULT_DATABASE,
);
