/** The ways in which work is cut up: along k, into narrow or transposed tiles, and after a repack. */
import assert from 'node:assert/strict';
import { PRECISIONS } from '../../core/model/problem.ts';
import { ANY_GPU, expectStatus, type SelfTest, type Sketch } from './rig.ts';

/** Small problems fill a card of this many multiprocessors, and are planned alike on every card. */
export const FEW_PROCESSORS = 4;

/** For that card. schedules.test.ts holds them to reaching every path. */
export const SMALL_SCHEDULED: Sketch[] = [
  // Split-k, with a few tokens, and with nothing aligned.
  { m: 40, n: 7, k: 4128, layout: 'TN' },
  { m: 45, n: 27, k: 3001, layout: 'NT', alpha: -3, beta: 2 },
  // Tiles that four multiprocessors cannot share evenly, which is stream-k.
  { m: 376, n: 120, k: 4128, layout: 'TN', beta: 1 },
  { m: 776, n: 312, k: 2080, layout: 'TN' },
  { m: 336, n: 312, k: 4128, layout: 'TN' },
  // A width that only the transposed product fits.
  { m: 504, n: 152, k: 544 },
  // Weights that nearly fill its L2.
  { m: 568, n: 16, k: 1056, layout: 'TN' },
  // Enough waves to overlap the repack of both operands.
  { m: 2501, n: 709, k: 131 },
];

/** For a whole card. */
export const SCHEDULED: Sketch[] = [
  { m: 200, n: 130, k: 20_000, layout: 'TT', alpha: 2 },
  { m: 61, n: 67, k: 50_001, layout: 'NT', beta: -2 },
  { m: 4104, n: 1, k: 2080, layout: 'TN' },
  { m: 3000, n: 29, k: 1504, layout: 'NN' },
  { m: 4100, n: 90, k: 1056, layout: 'TN', beta: 1 },
  { m: 1208, n: 27, k: 7000, layout: 'TN' },
  // Whole waves, and then a few tiles more.
  { m: 2296, n: 2040, k: 4128, layout: 'TN' },
  { m: 2172, n: 2170, k: 1056, layout: 'NN', lda: 2176 },
];
export const SCHEDULING_KERNELS = ['register-tile', 'mma', 'split-fp32', 'lab'];

function scheduleTest(name: string, sketches: Sketch[], env: Record<string, string>): SelfTest {
  return {
    name,
    gpu: ANY_GPU,
    run: (outer) =>
      outer.withEngine(env, async (rig) => {
        for (const precision of PRECISIONS) {
          const kernels = rig
            .kernelsFor('gemm', precision)
            .filter((kernel) => SCHEDULING_KERNELS.includes(kernel));
          const problems = sketches.map((sketch) => ({ ...sketch, precision }));
          expectStatus(await rig.checkAll(problems, kernels), 'ok', 'unsupported');
        }
      }),
  };
}

const REPEATABLE: SelfTest = {
  name: 'a product that is split along k gives the same bits every time',
  gpu: ANY_GPU,
  async run(rig) {
    const shape = { m: 16, n: 16, k: 8192 };
    const values = (count: number): number[] =>
      Array.from({ length: count }, (_, index) => Math.sin(index * index));
    const [a, b] = [values(shape.m * shape.k), values(shape.k * shape.n).reverse()];
    const results = await rig.check(shape, ['lab']);
    assert.ok(
      results.every(({ config }) => config?.splitTiles !== undefined),
      'k is not split.',
    );
    const first = await rig.compute(shape, 'lab', a, b);
    for (let again = 0; again < 3; again++) {
      assert.deepEqual(await rig.compute(shape, 'lab', a, b), first);
    }
  },
};

export const SCHEDULES: SelfTest[] = [
  scheduleTest('split-k, stream-k and narrow tiles are right', SCHEDULED, {}),
  scheduleTest('split-k, stream-k and narrow tiles are right on a small card', SMALL_SCHEDULED, {
    GEMMLAB_TEST_PROCESSORS: String(FEW_PROCESSORS),
  }),
  REPEATABLE,
];
