import { readFile } from 'node:fs/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { canInspect } from '../support/cuda-tools.ts';
import { expectAccessible } from './accessibility.ts';
import { browserTest, openApp } from './harness.ts';
import {
  editor,
  pretendRunsOnGpu,
  resultOf,
  saveKernelRun,
  SOURCE,
  visit,
  writePickedFile,
  wrongAtEdge,
} from './kernel-steps.ts';
import { button, chooseCpu, goTo, readTable, runDone, startOwnSweep } from './steps.ts';

browserTest('a built-in is read, copied and edited, and the draft outlives a restart', async () => {
  const { page, restart } = await openApp();
  await chooseCpu(page);
  await goTo(page, 'Kernels');
  await page.getByRole('link', { name: /^shared-tile/ }).click();
  const source = page.getByRole('region', { name: 'shared-tile' }).getByRole('textbox');
  await source.getByText('__global__').waitFor();
  await expectAccessible(page);
  await button(page, 'gemm.cuh').click();
  await source.getByText('#pragma once').waitFor();

  await button(page, 'Start from this').click();
  await editor(page).getByText('//! precision').waitFor();
  expect(await button(page, 'Run').isDisabled()).toBe(true);
  await page.getByText(/needs (a|an NVIDIA) GPU/).waitFor();
  await editor(page).press('Control+Home');
  await page.keyboard.type('\n//! colour: red\n');
  await button(page, 'Line 2').click();
  await page.locator('.cm-lintRange-error', { hasText: 'colour: red' }).waitFor();
  await expectAccessible(page);

  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  await page.locator('button:focus', { hasText: 'Line 2' }).waitFor();

  await restart();
  await goTo(page, 'Kernels');
  await button(page, 'Start from this').click();
  await button(page, 'Cancel').click();
  await page.getByRole('link', { name: /^Edit / }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Save as…').click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toMatch(/^\n\/\/! colour: red\n/);
});

browserTest('the draft is compiled and inspected as it is typed', async ({ skip }) => {
  skip(!canInspect, "needs CUDA 12's NVRTC, headers and nvdisasm");
  const { page } = await openApp();
  await visit(page, '#/kernels?name=naive-fma');
  await button(page, 'Start from this').click();
  await page.getByText(/It compiles for sm_/).waitFor();
  await page.getByRole('region', { name: 'Machine code' }).getByText(/FFMA/).first().waitFor();
  await editor(page).press('Control+End');
  await page.keyboard.type('int x = missing;');
  await page.getByRole('listitem').filter({ hasText: '"missing" is undefined' }).waitFor();
  await page.locator('.cm-lintRange-error', { hasText: 'missing' }).waitFor();
});

browserTest('an opened file is run when it is saved, unless that would lose edits', async () => {
  const { page, databaseFile } = await openApp();
  saveKernelRun(databaseFile, { id: 'aa' }, SOURCE, [
    ...[resultOf('cublas', 0.1), resultOf('my.cu[BM=16]', 0.4), resultOf('my.cu[BM=32]', 0.2)],
    ...[resultOf('cublas', 0.1, 1000), wrongAtEdge('my.cu[BM=16]')],
  ]);
  const asked = await pretendRunsOnGpu(page, 'aa');
  await goTo(page, 'Kernels');
  await writePickedFile(page, SOURCE);
  await button(page, 'Open file…').click();
  await editor(page).press('Control+Enter');
  await page.getByText(/Best is BM=32: .*, 0\.50*× the speed of cublas/).waitFor();
  await page.getByRole('img', { name: 'wrong within rows 992–999, columns 0–999' }).waitFor();
  expect(asked).toMatchObject([{ implementations: [{ file: { name: 'my.cu', source: SOURCE } }] }]);
  await expectAccessible(page);

  await writePickedFile(page, `${SOURCE}// second\n`);
  await expect.poll(() => asked[1]?.implementations[0].file.source).toContain('// second');
  await editor(page).pressSequentially('// mine');
  await writePickedFile(page, `${SOURCE}// the third\n`);
  await page.getByText('was saved elsewhere').waitFor();
  expect(await editor(page).innerText()).toContain('// mine');
  expect(asked).toHaveLength(2);
  await button(page, 'Load the file').click();
  await expect.poll(() => asked[2]?.implementations[0].file.source).toContain('// the third');
});

browserTest('a browser that cannot follow a file uploads it, if it is not too large', async () => {
  const { page } = await openApp();
  await page.evaluate(() => (window.showOpenFilePicker = undefined));
  await goTo(page, 'Kernels');
  for (const text of ['x'.repeat(1_000_001), SOURCE]) {
    const chooser = page.waitForEvent('filechooser');
    await button(page, 'Open file…').click();
    const file = { name: 'my.cu', mimeType: 'text/plain', buffer: Buffer.from(text) };
    await (await chooser).setFiles(file);
    await page.getByText(text === SOURCE ? 'cannot follow a file' : 'over 1 MB').waitFor();
  }
  await editor(page).getByText('//! BM = 16, 32').waitFor();
  await page.getByText('This file is run alone').waitFor();

  const saved = page.waitForResponse(/KernelDraft/);
  await page.getByRole('textbox', { name: 'File name' }).fill('my.py');
  await saved;
  await page.reload();
  await page.getByText('This file is run alone').waitFor();
});

browserTest('an imported kernel is not compiled until the user asks', async () => {
  const { page, databaseFile } = await openApp();
  saveKernelRun(databaseFile, { id: 'aa', source: 'imported' }, SOURCE, [resultOf('my.cu', 1)]);
  await page.clock.install();
  const compiling = [];
  page.on('request', (request) => {
    if (/checkKernel|inspectKernel|Sweep/.test(request.url()) && request.postData().includes('BM'))
      compiling.push(request.url());
  });
  await visit(page, '#/run?id=aa');
  await page.getByRole('textbox', { name: 'Source' }).getByText('__global__').waitFor();
  await button(page, 'Open in editor').click();
  const kept = page.waitForResponse((reply) => reply.request().postData()?.includes('//x'));
  await editor(page).pressSequentially('//x');
  await kept;
  await page.clock.runFor(5000);
  await page.reload();
  await editor(page).getByText('//x').waitFor();
  await page.clock.runFor(5000);
  await expectAccessible(page);
  expect(compiling).toEqual([]);

  await button(page, 'Compile it').click();
  await expect.poll(() => compiling[0]).toContain('checkKernel');
});

browserTest('two versions show their diff beside the change in speed', async () => {
  const { page, databaseFile } = await openApp();
  const changed = SOURCE.replace('c[0] = 1', 'c[0] = 2');
  const before = [resultOf('my.cu[BM=16]', 0.4), resultOf('my.cu[BM=32]', 0.8)];
  const after = [resultOf('my.cu[BM=16]', 0.4), resultOf('my.cu[BM=32]', 0.2)];
  const library = resultOf('cublas', 0.1);
  saveKernelRun(databaseFile, { id: 'aa' }, SOURCE, [
    library,
    ...before,
    resultOf('my.cu', 1, 1000),
  ]);
  saveKernelRun(databaseFile, { id: 'bb' }, changed, [library, ...after]);
  saveKernelRun(databaseFile, { id: 'cc' }, changed, [library, ...after, wrongAtEdge('my.cu')]);
  await visit(page, '#/run?id=cc');
  await page.getByRole('link', { name: 'Versions' }).click();

  const lines = page.getByRole('table', { name: 'Changed lines' });
  expect(await lines.locator('.removed').innerText()).toContain('c[0] = 1');
  expect(await lines.locator('.added').innerText()).toContain('c[0] = 2');
  const [broken, faster] = await readTable(page, 'Change in speed');
  expect(broken.Speed.join()).toContain('now wrong');
  expect(faster.After).toContain('BM=32');
  expect(faster.Speed.join()).toMatch(/2\.00×.*faster/s);
  const versions = (await readTable(page, 'Runs')).map(({ Version }) => Version[0]);
  expect(versions).toEqual(['Version 2', 'Version 2', 'Version 1']);
  await expectAccessible(page);

  await page.getByRole('combobox', { name: 'Before' }).selectOption('bb');
  await page.getByText('The source is the same.').waitFor();
});

browserTest('a wrong result shows where it is wrong', async () => {
  vi.stubEnv('GEMMLAB_TEST_KERNELS', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { page } = await openApp();
  await startOwnSweep(page, { sizes: '100x40x8', tick: ['fault-nan'] });
  await runDone(page);
  await button(page, /^Details of/).click();
  await page.getByRole('img', { name: 'wrong within rows 98–99, column 39' }).waitFor();
  await page.getByText('1 of 4,000 elements wrong').waitFor();
  await page.getByText('The worst, ringed: (99, 39) is not finite').waitFor();
  await expectAccessible(page);
});
