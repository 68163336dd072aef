/** The built interface in real Chromium, against the real service, engine and database. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { testNeeding } from '../support/skip.ts';
import { startServer } from './server.ts';

const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const PATIENCE_MS = 60_000;

function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const folders = (process.env.PATH ?? '').split(delimiter);
  const files = BROWSER_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return files.find((file) => existsSync(file));
}

const executablePath = findChromium();
let browser: Browser | undefined;
afterAll(() => browser?.close());

export const browserTest = testNeeding('Chromium, on PATH or named by CHROMIUM', executablePath);

/** Chromium logs a violation of the security policy as a console error, so that is caught too. */
function collectErrors(page: Page) {
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
  page.on('console', (message) => {
    // The page itself shows a refused call or a lost connection, and tests look for that.
    const isApiFailure = message.location().url.includes('/api/');
    if (message.type() === 'error' && !isApiFailure) errors.push(message.text());
  });
  return errors;
}

/**
 * Opens the app on a new database at its smallest size. Everything ends with the current test,
 * which fails if the page logged an error.
 */
export async function openApp() {
  const folder = scratchFolder();
  browser ??= await chromium.launch({ executablePath });
  const context = await browser.newContext({ viewport: { width: 1024, height: 700 } });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const errors = collectErrors(page);
  let server = await startServer(folder);
  onTestFinished(async () => {
    await context.close();
    await server.stop();
    expect(errors).toEqual([]);
  });
  await page.goto(server.url);

  return {
    page,
    databaseFile: server.databaseFile,
    stopServer: (signal?: NodeJS.Signals) => server.stop(signal),
    /** Starts a new server on the same database, and opens its address. */
    async restart() {
      await server.stop();
      server = await startServer(folder);
      await page.goto(server.url);
    },
  };
}
