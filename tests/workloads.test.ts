import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from './support/scratch.ts';
import { openTerminal } from './support/terminal.ts';

const SHAPES = 'label,m,n,k,count\n=first,8,8,8,3\n"second, same",8,8,8,1000\nlast,9,8,8,1\n';
const placesOf = ({ results }) => results.map(({ label, count, pass }) => [label, count, pass]);

test('a dry run needs no GPU, a bad file is refused, and neither saves anything', async () => {
  const { folder, db, gemmlab, json } = openTerminal();
  writeFiles(folder, { 'config.json': '{"model_type": "bert"}' });
  const { steps } = await json('model gpt-2 --tokens 5 --device cuda:0 --kernels cublas --dry-run');
  expect(steps.at(-1)).toMatchObject({
    label: 'output head',
    count: 1,
    problem: { m: 5, n: 50257 },
  });
  expect(await json('run --sizes 8,16 --dry-run')).toMatchObject({
    steps: [8, 16].map((m) => ({ label: null, count: 1, problem: { m } })),
  });
  expect(await gemmlab('model .')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/"bert"/),
  });
  expect((await gemmlab('model meta-llama/Llama-3-8B')).stderr).toMatch(/one of gpt-2, llama-3-8b/);
  expect(existsSync(db)).toBe(false);
});

test('a run in a precision that the CPU lacks ends with the cure', async () => {
  const { gemmlab } = openTerminal();
  const cure = 'The CPU measured nothing: try --precision fp32.';
  expect((await gemmlab('model gpt-2 --tokens 1 --device cpu')).stderr).toContain(cure);
  const mixed = await gemmlab(
    'run --sizes 8 --precision bf16,fp32 --kernels cpu-tuned --device cpu',
  );
  expect(mixed.stderr).toMatch(/1 ok, 1 unsupported\.\n$/);
});

test('layers of one size are told apart by their precision and settings', async () => {
  const { folder, gemmlab } = openTerminal();
  const shapes = 'label,size,precision,layout,beta\nup,8,fp32,TN,1\ndown,8,fp64,TN,0\n';
  writeFiles(folder, {
    'mixed.csv': shapes,
    'alike.csv': shapes.replace('fp64,TN,0', 'fp32,TN,1'),
  });
  const table = async (file) =>
    (await gemmlab(`run --shapes ${file} --device cpu --kernels cpu-tuned`)).stdout;
  const mixed = await table('mixed.csv');
  expect(mixed).toMatch(/^up +8×8×8 +fp32 β=1 +\d/m);
  expect(mixed).toMatch(/^down +8×8×8 +fp64 +\d/m);
  expect(mixed).toContain('In every row: cpu-tuned.');
  const alike = await table('alike.csv');
  expect(alike).toMatch(/^up +8×8×8 +\d/m);
  expect(alike).toContain('In every row: fp32 cpu-tuned.');
});

test('labels and counts last through a run, its exports and a repeat of those', async () => {
  const { folder, gemmlab, json } = openTerminal();
  writeFiles(folder, { 'shapes.csv': SHAPES });
  const { runs } = await json(
    'run --shapes shapes.csv --device cpu --kernels cpu-tuned --csv out.csv',
  );
  const [{ run, results, totals }] = runs;
  const places = [
    ['=first', 3, 'fp32'],
    ['second, same', 1000, 'fp32'],
    ['last', 1, 'fp32'],
  ];
  expect(placesOf(runs[0])).toEqual(places);
  expect(results[1].sampling).toEqual(results[0].sampling);
  expect(totals[0].timeMs).toBeCloseTo(1003 * results[0].timeMs + results[2].timeMs, 9);
  for (const format of ['md', 'html']) {
    expect((await gemmlab(`export ${run.id} --format ${format}`)).stdout).toMatch(
      /By layer[^]*Totals/,
    );
  }

  const other = openTerminal();
  await other.gemmlab('import', `${folder}/out.csv`);
  const repeat = await other.json(`run --like ${run.id} --device cpu`);
  expect(placesOf(repeat.runs[0])).toEqual(places);
  const [before, after] = repeat.comparison.totals[0].entries;
  expect(before.total.timeMs).toBe(totals[0].timeMs);
  expect(after.ratio).toBe(totals[0].timeMs / repeat.runs[0].totals[0].timeMs);
});
