import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWindow } from './support/desktop-app.ts';
import { scratchFolder } from './support/scratch.ts';

test('files from the open dialog reach the lab, and the page learns no path', async () => {
  const folder = scratchFolder();
  const filePaths = ['good.csv', 'huge.csv', 'gone.csv'].map((name) => join(folder, name));
  writeFileSync(filePaths[0], 'size,precision,ms\n512,fp32,1.5\n');
  writeFileSync(filePaths[1], '');
  truncateSync(filePaths[1], 100_000_001);
  const { electron, bridge } = await openWindow();
  electron.dialog.showOpenDialog.mockResolvedValue({ filePaths });

  const { value: chosen } = await bridge.chooseImports();
  const refusal = (text) => ({ error: { kind: 'user', message: expect.stringMatching(text) } });
  expect(chosen).toMatchObject([
    { name: 'good.csv', uploadId: { ok: true } },
    { name: 'huge.csv', uploadId: refusal('100 MB') },
    { name: 'gone.csv', uploadId: refusal('gone.csv cannot be read') },
  ]);
  expect(JSON.stringify(chosen)).not.toContain(folder);

  const files = [{ uploadId: chosen[0].uploadId.value, options: {} }];
  expect(await bridge.call('importUploads', { files })).toMatchObject({
    value: [{ results: 1, outcome: 'added' }],
  });
});
