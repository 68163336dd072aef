import type { PresentDevice } from '../../../core/machine.ts';
import { cpuNaive, cpuTuned, openblas } from './cpu.ts';
import { cublas, cublaslt } from './cublas.ts';
import { faultyKernels } from './faults.ts';
import { naiveFma, sharedTile } from './first-rungs.ts';
import type { Kernel } from './kernel.ts';
import { ROWSUM_KERNELS } from './rowsum.ts';

/** Every kernel, in the order that they are listed. */
export const KERNELS: Kernel[] = [
  cublas,
  cublaslt,
  naiveFma,
  sharedTile,
  ...ROWSUM_KERNELS,
  openblas,
  cpuTuned,
  cpuNaive,
];

/** The kernels that an engine on this kind of device knows. */
export function knownKernels(deviceKind: PresentDevice['kind']): Kernel[] {
  return process.env.GEMMLAB_TEST_KERNELS ? [...KERNELS, ...faultyKernels(deviceKind)] : KERNELS;
}
