import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampleResult } from '../core/model/runs.fixture.ts';
import { filesOfFlags } from '../main/hosts/cli/code-options.ts';
import { faultBlocks } from '../main/hosts/cli/views/faults.ts';
import { writeFiles } from './support/scratch.ts';
import { openTerminal } from './support/terminal.ts';

const HEADER = '//! precision: fp32\n//! tile: 16, 16\n//! block: 16, 16\n';

test.for([
  ['a bad header', `${HEADER}//! shared: BK`, 'my.cu:4: BK has no value'],
  ['a file over 1 MB', HEADER.padEnd(1_000_001), 'over 1 MB'],
  ['a run on the CPU', HEADER, 'my.cu runs on an NVIDIA GPU'],
  ['a missing file', null, 'There is no file "my.cu"'],
])('%s is refused, and nothing is saved', async ([, source, message]) => {
  const { folder, db, gemmlab } = openTerminal();
  if (source !== null) writeFileSync(join(folder, 'my.cu'), source);
  const { status, stderr } = await gemmlab('run --kernel-file my.cu --device cpu');
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
  expect(existsSync(db)).toBe(false);
});

test('a call and its flags belong to the file before them', () => {
  const [one, two] = ['one.cu', 'C:\\my\\two.py:f'].map((path) => ['kernel-file', path]);
  const [f, g, flags] = [
    ['call', 'f()'],
    ['call', 'g()'],
    ['nvcc-flags', '-I x'],
  ];
  expect(filesOfFlags([one, f, flags, g, two])).toEqual([
    { path: 'one.cu', statements: ['f()', 'g()'], nvccFlags: ['-I x'] },
    { path: 'C:\\my\\two.py', function: 'f', statements: [], nvccFlags: [] },
  ]);
  expect(filesOfFlags([f, one])).toMatchObject([{ statements: ['f()'] }]);
  expect(() => filesOfFlags([f, one, two])).toThrow('Put --call after the --kernel-file');
  expect(() => filesOfFlags([two, f])).toThrow('are for CUDA');
  expect(() => filesOfFlags([one, flags])).toThrow('--nvcc-flags needs a --call');
});

test('--watch follows every file and its neighbours, and outlasts one that is removed', async () => {
  const { folder, start } = openTerminal();
  writeFiles(folder, { 'my.cu': HEADER, 'my.py': 'import util\ndef first(): ...', 'util.py': '' });
  const watching = start('run --kernel-file my.cu --kernel-file my.py --watch');
  await watching.says(/my.py:first.*\nWatching my.cu, my.py/);
  writeFiles(folder, { 'util.py': 'edited' });
  await watching.says(/(my.py:first.*\nWatching.*\n.*){2}/);
  rmSync(join(folder, 'util.py'));
  await watching.says(/(my.py:first.*\nWatching.*\n.*){3}/);
  writeFiles(folder, { 'util.py': 'back' });
  await watching.says(/(my.py:first.*\nWatching.*\n.*){4}/);
  rmSync(join(folder, 'my.cu'));
  await watching.says(/no file "my.cu".*\nWatching/);
  watching.pressCtrlC();
  expect((await watching.ended).status).toBe(130);
});

test('--watch outlasts a bad header, tries each save, and ends at Ctrl-C', async () => {
  const { folder, start } = openTerminal();
  writeFileSync(join(folder, 'my.cu'), '//! first');
  const watching = start('run --kernel-file my.cu --watch');
  await watching.says(/my.cu:1: .*\nWatching/);
  writeFileSync(join(folder, 'my.cu'), '\n//! second');
  await watching.says(/my.cu:2: .*\nWatching/);
  watching.pressCtrlC();
  expect((await watching.ended).status).toBe(130);
});

test('a wrong output is mapped and drawn, and a right one has no map', async () => {
  const { gemmlab, json } = openTerminal();
  const { stdout } = await gemmlab(
    'run --device cpu --sizes 130x9x8 --kernels fault-nan,cpu-tuned',
  );
  expect(stdout).toContain('  120 .........\n  128 ........x\n');
  const [{ id }] = await json('list');
  const [wrong, right] = (await json(`show ${id}`)).results;
  const { counts, ...grid } = wrong.check.errorMap;
  expect(grid).toEqual({ rows: 130, columns: 9, cellRows: 4, cellColumns: 1 });
  expect(counts.flat()).toEqual([...Array(33 * 9 - 1).fill(0), 1]);
  expect(right.check).not.toHaveProperty('errorMap');
});

test("the compiler's errors are printed once", () => {
  const reason = 'my.cu does not compile.\nmy.cu:3: error: expected a ";"';
  const results = [64, 128].map((m) => sampleResult(null, { m }, { status: 'failed', reason }));
  expect(faultBlocks(results)).toEqual([['Errors', '  my.cu:3: error: expected a ";"']]);
});

test('tracebacks that share lines are each printed whole', () => {
  const failed = (kernel, cause) =>
    sampleResult(null, {}, { kernel, status: 'failed', reason: `It raised.\nin util\n${cause}` });
  expect(faultBlocks([failed('f', 'KeyError'), failed('g', 'TypeError')])).toEqual([
    ['Errors of f', '  in util', '  KeyError'],
    ['Errors of g', '  in util', '  TypeError'],
  ]);
});
