import { expect, test } from 'vitest';
import { takeCensus } from './instructions.ts';

const PTX = `
  // mma.sync in a comment
  wmma.load.a.sync.aligned.row.m16n16k16.f16 {%r1}, [%rd1];
  wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32 {%f1}, {%r1};
  wgmma.fence.sync.aligned;
  @%p1 mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32 {%f1}, {%r1};
  fma.rn.ftz.f32 %f1, %f2, %f3, %f4;`;

test('without SASS, the PTX is counted and the verdict is guarded', () => {
  expect(takeCensus(PTX, null).verdict).toBe(
    'It asks for Tensor Cores: its PTX has 1 mma and 1 wmma.mma against 1 fma.f32.',
  );
});

test('the SASS overrules the PTX', () => {
  expect(takeCensus(PTX, '  /*0000*/  FFMA R0, R1, R2, R0 ;')).toMatchObject({
    usesTensorCores: false,
    verdict: expect.stringContaining('only 1 FFMA, although its PTX has 2 matrix instructions'),
  });
});
