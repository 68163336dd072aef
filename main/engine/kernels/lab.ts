/** Gathers the variants of our own kernels that could be fastest. The engine races them. */
import { PRECISIONS } from '../../../core/problem.ts';
import type { Target } from '../devices/device.ts';
import { sharedTile } from './first-rungs.ts';
import {
  mismatch,
  Unsupported,
  variantsIfAny,
  type Call,
  type Kernel,
  type Variant,
} from './kernel.ts';
import { mma } from './mma.ts';
import { registerTile } from './register-tile.ts';
import { isAligned, repacked } from './repack.ts';
import { fastRowsumVariants } from './rowsum-fast.ts';
import { skinny } from './skinny.ts';
import { wgmma } from './wgmma.ts';
import { wmma } from './wmma.ts';

/** The fastest first. A rung that takes a call leaves those below it no chance. */
const LADDER = [wgmma, mma, wmma, registerTile, sharedTile];
/** Rungs whose wide loads make it worth copying misaligned 16-bit operands. */
const WANT_ALIGNMENT = [wgmma, mma];

function suits(kernel: Kernel, call: Call, target: Target): boolean {
  const { leastCapability = 0, mostCapability = Infinity, needsHeaders } = kernel;
  const fitsCard =
    leastCapability <= target.computeCapability && target.computeCapability <= mostCapability;
  return fitsCard && !(needsHeaders && target.lacksHeaders) && mismatch(kernel, call) === null;
}

function variantsOf(kernel: Kernel, call: Call, target: Target): Variant[] {
  if (!suits(kernel, call, target)) return [];
  const named = (taken: Call): Variant[] =>
    variantsIfAny(kernel, taken, target).map((variant) => ({
      ...variant,
      config: { kernel: kernel.name, ...variant.config },
    }));
  const isHalf = call.precision === 'fp16' || call.precision === 'bf16';
  const repacks = isHalf && WANT_ALIGNMENT.includes(kernel) && !isAligned(call);
  return repacks ? repacked(call, target, named) : named(call);
}

function topRung(call: Call, target: Target): Variant[] {
  const offers = LADDER.map((kernel) => variantsOf(kernel, call, target));
  const [best = []] = offers.filter((variants) => variants.length > 0);
  // Many cards that have FP64 Tensor Core instructions run them no faster than plain arithmetic.
  return call.precision === 'fp64' ? offers.flat() : best;
}

function rowsumVariants(call: Call, target: Target): Variant[] {
  if (call.precision === 'fp32' || call.precision === 'fp64')
    return fastRowsumVariants(call, target);
  throw new Unsupported(`lab does rowsum in fp32 and fp64, not ${call.precision}.`);
}

export const lab: Kernel = {
  name: 'lab',
  idea: 'The fastest of our own kernels and tile shapes for the problem and the card, repacking misaligned operands.',
  deviceKind: 'cuda',
  ops: ['gemm', 'gemv', 'rowsum'],
  precisions: PRECISIONS.filter((precision) => precision !== 'fp8'),
  variants(call, target) {
    if (call.op === 'rowsum') return rowsumVariants(call, target);
    const variants = [...variantsOf(skinny, call, target), ...topRung(call, target)];
    if (variants.length > 0) return variants;
    // The rung that should have taken the call says best why it does not.
    const rung = LADDER.find((kernel) => suits(kernel, call, target));
    if (rung) return rung.variants(call, target);
    const where = target.lacksHeaders ? "on this card without CUDA's headers" : 'on this card';
    throw new Unsupported(`None of our kernels does ${call.op} in ${call.precision} ${where}.`);
  },
};
