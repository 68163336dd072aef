import { expect, test } from 'vitest';
import { emptyDraft, requestOf } from './draft.ts';

const machine = {
  selected: { kind: 'cpu' },
  kernels: [
    { name: 'cublas', deviceKind: 'cuda', ops: ['gemm', 'dot'], unavailable: null },
    { name: 'openblas', deviceKind: 'cpu', ops: ['gemm', 'dot'], unavailable: 'Not found.' },
    { name: 'cpu-tuned', deviceKind: 'cpu', ops: ['gemm'], unavailable: null },
  ],
};
const draft = { ...emptyDraft(), kernels: ['cublas', 'openblas', 'cpu-tuned'], layout: 'NT' };

test('only the kernels on show are asked for', () => {
  expect(requestOf(draft, machine)).toMatchObject({ kernels: ['cpu-tuned'], layouts: ['NT'] });
});

test('choices left over from another operation, and a blank name, are left to the service', () => {
  expect(requestOf({ ...draft, op: 'dot', name: ' ', sizes: '64' }, machine)).toEqual({
    op: 'dot',
    sizes: '64',
    precisions: ['fp32'],
    cache: 'hot',
  });
});
