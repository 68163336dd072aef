/** Our kernels' batches, groups, epilogues and scales, down each path that they can take. */
import assert from 'node:assert/strict';
import { ANY_GPU, expectStatus, type Rig, type SelfTest, type Sketch } from './rig.ts';
import { FEW_PROCESSORS } from './schedules.ts';

const TOKENS = { order: 'row', layout: 'NT' } as const;
const UNEVEN = { m: 184, groups: '40,0,7,0,133,1,3' };
/** More than a warp searches at once, with a whole warp's worth that are empty. */
const SPARSE = { m: 17, groups: [2, ...Array<number>(70).fill(0), 1, 11, 0, 3, 0].join() };

// prettier-ignore
const BATCHES: Sketch[] = [
  // Ragged edges that TMA cuts off, in every direction.
  { batch: 3, m: 264, n: 264, k: 72, layout: 'NT' },
  // Nothing is aligned.
  { batch: 5, m: 67, n: 45, k: 131, alpha: -3, beta: 2, epilogue: 'bias+gelu' },
  // So many small products that a multiprocessor takes two blocks.
  { batch: 19, m: 32, n: 24, k: 40, layout: 'TN' },
  // Split-k.
  { batch: 2, m: 40, n: 24, k: 4128, layout: 'TN', epilogue: 'bias+relu' },
];

// prettier-ignore
const GROUPS: Sketch[] = [
  // Groups of columns, and groups of rows, which wgmma transposes.
  { ...UNEVEN, ...TOKENS, n: 200, k: 136, epilogue: 'bias+gelu' },
  { ...UNEVEN, n: 200, k: 136, epilogue: 'bias' },
  { ...SPARSE, ...TOKENS, n: 136, k: 72 },
  // The warps write C themselves.
  { ...UNEVEN, order: 'row', layout: 'TN', n: 75, k: 72, beta: -2, epilogue: 'bias+relu' },
  { ...SPARSE, layout: 'TN', n: 75, k: 72, beta: 1, epilogue: 'bias+gelu' },
];

// prettier-ignore
/** TMA copies runs of a misaligned C: whole strips, and then columns. */
const MISALIGNED: Sketch[] = [
  { batch: 5, m: 67, n: 45, k: 40, layout: 'TN', alpha: 2 },
  { ...UNEVEN, ...TOKENS, n: 301, k: 40, epilogue: 'bias+gelu' },
];

// prettier-ignore
/** In TF32 an operand passes through registers: B, A, and B after A is repacked. */
const GATHERED: Sketch[] = [
  { batch: 2, m: 136, n: 72, k: 600, layout: 'TT', epilogue: 'bias' },
  { m: 136, n: 200, k: 600, epilogue: 'bias+relu' },
  { m: 67, n: 131, k: 100, layout: 'NT' },
];

/** Four blocks take turns to fetch a few tokens' B, for one consumer and for two, and their A. */
const SHARING: Sketch[] = [
  { m: 1272, n: 24, k: 1000, layout: 'TN', beta: 2, epilogue: 'bias' },
  { m: 2504, n: 90, k: 584 },
  { m: 24, n: 1272, k: 1000, layout: 'TN' },
];

/** TMA adds to C. */
const ADDING: Sketch = { m: 520, n: 264, k: 200, alpha: 2, beta: 1, epilogue: 'bias' };

// prettier-ignore
/** TMA loads the old C: after one step and after many, for narrow tiles, and beside a split of k. */
const WITH_OLD_C: Sketch[] = [
  { m: 504, n: 488, k: 40, alpha: -3, beta: 2 },
  { m: 504, n: 152, k: 544, beta: -2, epilogue: 'bias+relu' },
  { m: 504, n: 7, k: 200, layout: 'TN', beta: 2 },
  { m: 1272, n: 120, k: 2080, layout: 'TN', beta: 2 },
  { batch: 3, m: 248, n: 200, k: 320, layout: 'TN', beta: 1 },
  { ...UNEVEN, ...TOKENS, n: 200, k: 136, beta: 2 },
  { ...UNEVEN, n: 200, k: 136, beta: 2 },
];

// prettier-ignore
const SCALED: Sketch[] = [
  { ...TOKENS, m: 264, n: 504, k: 544, scaling: 'block', outputType: 'bf16' },
  { ...TOKENS, ...UNEVEN, n: 328, k: 544, scaling: 'block', epilogue: 'bias' },
  { ...TOKENS, m: 7, n: 136, k: 8224, scaling: 'block', accumulate: 'fast' },
  { batch: 2, m: 136, n: 200, k: 544, scaling: 'block', outputType: 'bf16' },
  { ...TOKENS, m: 264, n: 504, k: 544, scaling: 'row', outputType: 'bf16', epilogue: 'bias+gelu' },
  { ...UNEVEN, n: 75, k: 544, layout: 'TN', scaling: 'row', alpha: 2 },
  { batch: 2, m: 40, n: 7, k: 8224, layout: 'TN', scaling: 'row', epilogue: 'bias' },
  { ...TOKENS, m: 264, n: 504, k: 544, scaling: 'block', outputType: 'bf16', beta: 2 },
  { batch: 2, m: 504, n: 136, k: 160, layout: 'TN', scaling: 'tensor', accumulate: 'fast' },
];

function withFields(fields: Partial<Sketch>, sketches: Sketch[]): Sketch[] {
  return sketches.map((sketch) => ({ ...sketch, ...fields }));
}

const WHOLE_NUMBERS = { batch: 3, m: 136, n: 72, k: 160 };

/** By kernel, for a card of `FEW_PROCESSORS`. schedules.test.ts holds them to reaching every path. */
export const STACKED: Record<string, Sketch[]> = {
  'register-tile': [...BATCHES, ...GROUPS],
  mma: [
    ...withFields({ precision: 'fp16' }, [...BATCHES, ...GROUPS]),
    ...withFields({ precision: 'fp64' }, GROUPS.slice(0, 2)),
    { ...WHOLE_NUMBERS, precision: 'fp16', accumulate: 'fp16' },
    { ...WHOLE_NUMBERS, precision: 'int4', layout: 'TN' },
  ],
  'split-fp32': [{ ...ADDING, epilogue: 'bias+gelu' }],
  lab: [
    ...withFields({ precision: 'fp16' }, [
      ...BATCHES,
      ...GROUPS,
      ...MISALIGNED,
      ...SHARING,
      ADDING,
    ]),
    ...withFields({ precision: 'fp16' }, WITH_OLD_C),
    ...withFields({ precision: 'bf16', outputType: 'bf16' }, [
      ...BATCHES,
      ...GROUPS.slice(0, 2),
      ...MISALIGNED,
      ...WITH_OLD_C,
    ]),
    ...withFields({ precision: 'fp8' }, SCALED),
    ...withFields({ precision: 'tf32' }, GROUPS.slice(0, 2)),
    ...withFields({ precision: 'tf32' }, GATHERED),
    { ...WHOLE_NUMBERS, precision: 'int8' },
  ],
};

async function checkStacked(rig: Rig, kernels: string[]): Promise<void> {
  const available = rig.honestKernels.filter(({ name }) => kernels.includes(name));
  assert.ok(available.length > 0, 'None of our own kernels is available.');
  for (const { name } of available) {
    const results = await rig.checkAll(STACKED[name] ?? [], [name]);
    // Only a card that lacks the instructions may decline.
    expectStatus(
      results.filter(({ reasonCode }) => reasonCode !== 'capability'),
      'ok',
    );
  }
}

const SMALL_CARD = { GEMMLAB_TEST_PROCESSORS: String(FEW_PROCESSORS) };

export const STACKS: SelfTest[] = [
  {
    name: "our kernels' batches, groups, epilogues and scales are right",
    gpu: ANY_GPU,
    run: (rig) => rig.withEngine(SMALL_CARD, (small) => checkStacked(small, Object.keys(STACKED))),
  },
  {
    name: "our kernels' batches, groups and epilogues are right in the code for Turing cards",
    gpu: 80,
    run: (rig) =>
      rig.withEngine({ ...SMALL_CARD, GEMMLAB_TEST_CAPABILITY: '75' }, (older) =>
        checkStacked(older, ['register-tile', 'mma']),
      ),
  },
];
