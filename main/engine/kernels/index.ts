import type { PresentDevice } from '../../../core/machine.ts';
import { cpuNaive, cpuTuned, openblas } from './cpu.ts';
import { cublas, cublaslt } from './cublas.ts';
import { faultyKernels } from './faults.ts';
import { naiveFma, sharedTile } from './first-rungs.ts';
import type { Kernel } from './kernel.ts';
import { lab } from './lab.ts';
import { mma } from './mma.ts';
import { cublasPadded, openblasPadded } from './padded.ts';
import { registerTile } from './register-tile.ts';
import { ROWSUM_KERNELS } from './rowsum.ts';
import { skinny } from './skinny.ts';
import { wmma, wmmaPtx } from './wmma.ts';
import { wgmma } from './wgmma.ts';

/** Every kernel, in the order that they are listed. */
export const KERNELS: Kernel[] = [
  cublas,
  cublaslt,
  cublasPadded,
  naiveFma,
  sharedTile,
  registerTile,
  wmma,
  wmmaPtx,
  mma,
  wgmma,
  skinny,
  lab,
  ...ROWSUM_KERNELS,
  openblas,
  openblasPadded,
  cpuTuned,
  cpuNaive,
];

/** The kernels that an engine on this kind of device knows. */
export function knownKernels(deviceKind: PresentDevice['kind']): Kernel[] {
  return process.env.GEMMLAB_TEST_KERNELS ? [...KERNELS, ...faultyKernels(deviceKind)] : KERNELS;
}
