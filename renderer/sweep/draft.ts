import {
  isVectorOp,
  LAYOUTS,
  type CacheState,
  type Layout,
  type Op,
  type Precision,
} from '../../core/problem.ts';
import type { KernelStatus, Machine } from '../../core/machine.ts';
import type { SweepRequest } from '../../core/sweep.ts';

/** The sweep form as the user has filled it in. */
export interface Draft {
  name: string;
  op: Op;
  sizes: string;
  precisions: Precision[];
  /** None means the device's defaults. */
  kernels: string[];
  /** Null means the one that suits each precision. */
  layout: Layout | null;
  cache: CacheState;
}

export function emptyDraft(): Draft {
  return {
    name: '',
    op: 'gemm',
    sizes: '256,512,1024',
    precisions: ['fp32'],
    kernels: [],
    layout: null,
    cache: 'hot',
  };
}

export function kernelsFor(op: Op, { kernels, selected }: Machine): KernelStatus[] {
  return kernels.filter(({ deviceKind, ops }) => deviceKind === selected.kind && ops.includes(op));
}

export function layoutsFor(op: Op): readonly Layout[] {
  if (op === 'gemm') return LAYOUTS;
  return op === 'gemv' ? ['NN', 'TN'] : [];
}

export function sizesHint(op: Op): string {
  const range = 'or a range as start:stop:step';
  if (isVectorOp(op)) return `Lengths with commas between, ${range}`;
  if (op === 'gemm') return `Such as 512, 256x128x64 (m×n×k), ${range}`;
  return `Such as 4096, 600x800 (${op === 'gemv' ? 'm×k' : 'm×n'}), ${range}`;
}

/** Choices left over from another operation or device are not on show, so they are not sent. */
export function requestOf(draft: Draft, machine: Machine): SweepRequest {
  const { op, sizes, precisions, cache, layout } = draft;
  const name = draft.name.trim();
  const kernels = kernelsFor(op, machine)
    .filter((kernel) => kernel.unavailable === null && draft.kernels.includes(kernel.name))
    .map((kernel) => kernel.name);
  return {
    op,
    sizes,
    precisions,
    cache,
    ...(name !== '' && { name }),
    ...(kernels.length > 0 && { kernels }),
    ...(layout !== null && layoutsFor(op).includes(layout) && { layouts: [layout] }),
  };
}
