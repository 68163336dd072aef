import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWindow } from './support/desktop-app.ts';
import { scratchFolder, writeFiles } from './support/scratch.ts';

test('a kernel file from the dialog is followed as it is replaced or removed', async () => {
  const { electron, bridge } = await openWindow();
  const path = join(scratchFolder(), 'my.cu');
  const heard = [];
  bridge.onKernelFile((file) => heard.push(file));
  electron.dialog.showOpenDialog.mockResolvedValueOnce({ filePaths: [] });
  expect(await bridge.openKernelFile()).toEqual({ ok: true, value: null });

  electron.dialog.showOpenDialog.mockResolvedValue({ filePaths: [path] });
  writeFileSync(path, 'x'.repeat(1_000_001));
  expect((await bridge.openKernelFile()).error.message).toContain('over 1 MB');
  writeFileSync(path, 'first');
  expect((await bridge.openKernelFile()).value).toMatchObject({ name: 'my.cu', source: 'first' });
  await bridge.call('machine', {});

  writeFileSync(`${path}.new`, 'second');
  renameSync(`${path}.new`, path);
  await expect.poll(() => heard.at(-1)?.value).toMatchObject({ name: 'my.cu', source: 'second' });
  rmSync(path);
  await expect.poll(() => heard.at(-1).error?.message).toBe('There is no file "my.cu".');
});

test("the headers that nvcc's flags lead to are read and followed too", async () => {
  const { electron, bridge } = await openWindow();
  const folder = writeFiles(scratchFolder(), { 'my.cu': '#include <a.h>', 'inc/a.h': 'first' });
  const heard = [];
  bridge.onKernelFile(({ value }) => heard.push(value.neighbours.files));
  electron.dialog.showOpenDialog.mockResolvedValue({ filePaths: [join(folder, 'my.cu')] });
  expect((await bridge.openKernelFile()).value.neighbours.files).toEqual({});
  const { value } = await bridge.rereadKernelFile('-I inc');
  expect(value.neighbours.files).toEqual({ 'inc/a.h': 'first' });
  writeFiles(folder, { 'inc/a.h': 'second' });
  await expect.poll(() => heard.at(-1)).toEqual({ 'inc/a.h': 'second' });
  rmSync(join(folder, 'inc/a.h'));
  await expect.poll(() => heard.at(-1)).toEqual({});
  writeFiles(folder, { 'inc/a.h': 'back' });
  await expect.poll(() => heard.at(-1)).toEqual({ 'inc/a.h': 'back' });
});
