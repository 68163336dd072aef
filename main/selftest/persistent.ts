/** wgmma's blocks take several tiles each only on large problems, and hand them over by k. */
import { ANY_GPU, expectStatus, type SelfTest, type Sketch } from './rig.ts';

const PROBLEMS: Sketch[] = [
  // TMA stores C. k is one step, fewer steps than there are held boxes, and many.
  { m: 4088, n: 4040, k: 24, layout: 'NN' },
  { m: 4088, n: 4040, k: 200, layout: 'TT', precision: 'bf16', outputType: 'bf16', alpha: -0.7 },
  { m: 4088, n: 4040, k: 4104, layout: 'NN' },
  { m: 3000, n: 3000, k: 2056, layout: 'NT', outputType: 'fp16' },
  { m: 4088, n: 4040, k: 1096, layout: 'TN', beta: 0.6 },
  { m: 4088, n: 4040, k: 200, layout: 'NT', precision: 'bf16', outputType: 'bf16', beta: 1 },
  // The warps store C themselves.
  { m: 4093, n: 4091, k: 67, layout: 'NN', alpha: 2.5 },
  { m: 4093, n: 4091, k: 4099, layout: 'NN' },
  { m: 3001, n: 2999, k: 2053, layout: 'TN', outputType: 'fp16', ldc: 3006 },
  { m: 4090, n: 4096, k: 2048, layout: 'NT', beta: -1.3 },
];

export const PERSISTENT_BLOCKS: SelfTest = {
  name: 'lab is right when each block takes many tiles',
  gpu: ANY_GPU,
  async run(rig) {
    const problems = PROBLEMS.map((problem): Sketch => ({ precision: 'fp16', ...problem }));
    expectStatus(await rig.checkAll(problems, ['lab']), 'ok');
  },
};
