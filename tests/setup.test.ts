import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { scratchFolder } from './support/scratch.ts';
import { openTerminal } from './support/terminal.ts';
import { pipTest, serveWheels } from './support/wheels.ts';

pipTest(
  'setup says the size, fetches nothing unasked, and Ctrl-C leaves nothing',
  async (context) => {
    const index = await serveWheels();
    const cache = scratchFolder();
    const { gemmlab, start } = openTerminal({ ...index.env, GEMMLAB_CACHE_DIR: cache });
    const unasked = await gemmlab('setup --cuda 13 --from pip');
    const isMoot = /Nothing is missing|would not work here/.test(unasked.stdout + unasked.stderr);
    context.skip(isMoot, 'needs a machine that lacks CUDA 13 and could use it');
    expect(unasked.stdout).toMatch(/through pip into .* a download of [\d.]+ [KM]iB/);
    expect(unasked).toMatchObject({ status: 2, stderr: expect.stringContaining('pass --yes') });
    expect(readdirSync(cache)).toEqual([]);

    index.trouble = 'stall';
    const fetching = start('setup --cuda 13 --from pip --yes');
    await fetching.says(/Starting the download/);
    fetching.pressCtrlC();
    expect(await fetching.ended).toMatchObject({
      status: 130,
      stderr: expect.stringContaining('Nothing was installed.'),
    });
    expect(readdirSync(cache)).toEqual([]);
  },
);
