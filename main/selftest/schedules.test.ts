/** The self-test reaches a path only if the models choose it, so retuning them can lose one. */
import { expect, test } from 'vitest';
import { exactProblem } from '../../core/model/problem.ts';
import { callOf } from '../engine/kernels/call.ts';
import { KERNELS } from '../engine/kernels/index.ts';
import { variantsIfAny } from '../engine/kernels/kernel.ts';
import { FEW_PROCESSORS, SCHEDULED, SMALL_SCHEDULED } from './schedules.ts';
import { STACKED } from './stacks.ts';

const card = { computeCapability: 90, processors: FEW_PROCESSORS, sharedBytes: 227 * 1024 };

test.for([
  ['register-tile', 'fp32', ['splitK', 'streamK']],
  ['mma', 'fp16', ['splitK', 'streamK']],
  ['mma', 'fp64', ['splitK', 'streamK']],
  ['split-fp32', 'fp32', ['splitK', 'streamK', 'computes']],
  ['lab', 'fp16', ['splitK', 'computes', 'repacks', 'overlapsRepack', 'evictsFirst']],
  ['lab', 'int8', ['splitK', 'computes', 'repacks']],
])('the small problems take %s in %s down every path', ([name, precision, paths]) => {
  const kernel = KERNELS.find((each) => each.name === name);
  const reached = SMALL_SCHEDULED.flatMap((sketch) =>
    variantsIfAny(kernel, callOf(exactProblem({ ...sketch, precision })), card),
  ).flatMap(({ config }) => Object.keys(config));
  expect([...new Set(reached)]).toEqual(expect.arrayContaining(paths));
});

test('on a whole card, four blocks that share B also split k', () => {
  const lab = KERNELS.find(({ name }) => name === 'lab');
  const configs = SCHEDULED.flatMap((sketch) =>
    lab.variants(callOf(exactProblem({ ...sketch, precision: 'fp16' })), {
      ...card,
      processors: 132,
    }),
  ).map(({ config }) => config);
  expect(configs).toContainEqual(
    expect.objectContaining({ cluster: '4×1', splitK: expect.any(Number) }),
  );
});

/** The settings of each program that is run, with its variant's. */
function stackedSettings(name) {
  const kernel = KERNELS.find((each) => each.name === name);
  return STACKED[name]
    .flatMap((sketch) => kernel.variants(callOf(exactProblem(sketch)), card))
    .flatMap(({ config, programs }) => programs.map(({ defines }) => ({ ...config, ...defines })));
}

const [BATCH, ROWS, COLUMNS] = ['kBatch', 'kGroupsOfRows', 'kGroupsOfColumns'];
const OLD_C = { READS_C: 1, ASYNC_STORES: 1 };
const BLOCK_PATHS = [{ STACKING: BATCH, SPLITS_K: 1 }, { STACKING: ROWS }, { STACKING: COLUMNS }];

test.for([
  ['register-tile', [...BLOCK_PATHS, { STACKING: COLUMNS, C_WIDTH: 1 }, { tile: '32×32' }]],
  ['mma', BLOCK_PATHS],
  [
    'lab',
    [
      { STACKING: BATCH, SPLITS_K: 1 },
      { STACKING: BATCH, CLUSTER_N: 2 },
      { STACKING: BATCH, ASYNC_STORES: 0 },
      { STACKING: COLUMNS, TILE_N: 16 },
      { STACKING: COLUMNS, READS_C: 1 },
      { STACKING: COLUMNS, TRANSPOSES_C: 1, OUTPUT_TYPE: 'BF16', ASYNC_STORES: 1 },
      { STACKING: COLUMNS, TRANSPOSES_C: 1, OUTPUT_TYPE: 'FP32', ASYNC_STORES: 1 },
      { STACKING: COLUMNS, TRANSPOSES_C: 1, READS_C: 1 },
      { SCALING: 'kBlock', INSTRUCTION_ROWS: 128 },
      { SCALING: 'kBlock', TRANSPOSES_C: 1 },
      { SCALING: 'kBlock', SPLITS_K: 1 },
      { SCALING: 'kRow', SPLITS_K: 1 },
      { SCALING: 'kTensor', ACCUMULATES_FAST: 1 },
      { STACKING: BATCH, STORES_RUNS: 1, OUTPUT_TYPE: 'BF16' },
      { STACKING: COLUMNS, STORES_RUNS: 1, OUTPUT_TYPE: 'FP32' },
      { PRECISION: 'TF32', TRANS_B: 1, STACKING: BATCH },
      { PRECISION: 'TF32', TRANS_B: 1, TRANSPOSES_C: 1 },
      { blocksEach: 2 },
      { CLUSTER_M: 4, READS_C: 1 },
      { CLUSTER_M: 4, TILE_N: 96 },
      { CLUSTER_M: 4, TRANSPOSES_C: 1 },
      { CLUSTER_M: 4, SCALING: 'kBlock' },
      { TRIMS_B: 1, STACKING: BATCH },
      { TRIMS_B: 1, SCALING: 'kBlock' },
      { ADDS_TO_C: 1 },
      { ...OLD_C, loads: 'C' },
      { ...OLD_C, OUTPUT_TYPE: 'FP32', TILE_M: 256 },
      { ...OLD_C, OUTPUT_TYPE: 'BF16', TILE_M: 256 },
      { ...OLD_C, SCALING: 'kBlock' },
      { ...OLD_C, CLUSTER_N: 2 },
      { ...OLD_C, SPLITS_K: 1 },
      { ...OLD_C, TILE_N: 8 },
      { ...OLD_C, OUTPUT_TYPE: 'FP32', TRANSPOSES_C: 1 },
      { ...OLD_C, OUTPUT_TYPE: 'BF16', TRANSPOSES_C: 1 },
      { ...OLD_C, STACKING: BATCH },
      { ...OLD_C, STACKING: COLUMNS },
      { READS_C: 1, ASYNC_STORES: 0 },
      { TRANSPOSES_FIRST: 1 },
    ],
  ],
])('the batches, groups and scales take %s down every path', ([name, paths]) => {
  const reached = stackedSettings(name);
  for (const path of paths) expect(reached).toContainEqual(expect.objectContaining(path));
});
