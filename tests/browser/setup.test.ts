import { readdirSync } from 'node:fs';
import { afterEach, expect, vi } from 'vitest';
import { gpuMachine } from '../support/gpu-machine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serveWheels } from '../support/wheels.ts';
import { expectAccessible } from './accessibility.ts';
import { browserTest, openApp } from './harness.ts';
import { button, goTo } from './steps.ts';

afterEach(() => vi.unstubAllEnvs());

browserTest(
  'a GPU without its libraries is offered them, with size, progress and Cancel',
  async (context) => {
    const index = await serveWheels();
    const cache = scratchFolder();
    const env = { ...index.env, GEMMLAB_CACHE_DIR: cache };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const { page } = await openApp();
    // Only the page sees a GPU, so the service is told which version to fetch.
    const value = gpuMachine({ 'CUDA driver': '13.0' });
    await page.route('**/api/machine', (route) => route.fulfill({ json: { ok: true, value } }));
    await page.route('**/api/planSetup', (route) =>
      route.continue({ postData: JSON.stringify({ cuda: 13, from: 'pip' }) }),
    );
    await page.reload();

    const planned = page.waitForResponse('**/api/planSetup');
    await button(page, 'Get the libraries…').click();
    const answer = await (await planned).json();
    const isMoot = answer.ok
      ? !answer.value.plan?.parts.includes('cuBLAS')
      : /would not work/.test(answer.error.message);
    context.skip(isMoot, 'needs a machine that lacks CUDA 13 and could use it');
    await button(page, /^Download 1\.9\d MiB$/).waitFor();
    index.trouble = 'stall';
    await page.keyboard.press('Enter');
    const progress = page.getByText(/^Downloaded \d+ KiB of 1\.9\d MiB/);
    await progress.waitFor();
    await expectAccessible(page);

    await goTo(page, 'History');
    await goTo(page, 'Sweep');
    await progress.waitFor();
    await button(page, 'Cancel').click();
    await page.getByText('Cancelled: nothing was installed.').waitFor();
    expect(readdirSync(cache)).toEqual([]);
  },
);
