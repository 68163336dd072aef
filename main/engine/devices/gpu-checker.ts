/** Launches the kernels of native/kernels/support/checker.cu. */
import { addon } from '../addon.ts';
import type { Program } from '../compiler.ts';
import { ceilDiv, int32, int64 } from '../packing.ts';
import { allocate, type CheckerBackend, type Device } from './device.ts';

export const CHECKER_PROGRAM: Program = { file: 'support/checker.cu', defines: {} };

const THREADS = 256;
const BLOCKS = 512;
const PART_BYTES = 128;
const PRODUCT_TILE = 64;
const LEAST_SLICE_DEPTH = 256;

export async function loadGpuChecker(
  load: Device['load'],
  scope: DisposableStack,
): Promise<CheckerBackend> {
  const find = await load(CHECKER_PROGRAM);
  const parts = allocate({ native: addon.cuda }, scope, BLOCKS * PART_BYTES);
  const everywhere = { grid: [BLOCKS], block: [THREADS] };
  const alone = { grid: [1], block: [1] };
  return {
    generate(matrix) {
      find('generate').launch(everywhere, matrix);
    },
    product(job, { m, n, k }) {
      const tiles = ceilDiv(m, PRODUCT_TILE) * ceilDiv(n, PRODUCT_TILE);
      const slices = Math.min(ceilDiv(BLOCKS, tiles), ceilDiv(k, LEAST_SLICE_DEPTH));
      find('product').launch({ grid: [tiles, slices], block: [THREADS] }, job);
    },
    reduce(job) {
      find('reduce').launch(everywhere, job, int64(parts));
      find('finish_reduce').launch(alone, job, int64(parts), int32(BLOCKS));
    },
    compare(job, tally) {
      find('judge').launch(everywhere, job, int64(parts));
      find('finish_judge').launch(alone, int64(parts), int32(BLOCKS));
      addon.cuda.read(parts, tally);
    },
    mapErrors(job, cells) {
      find('map_errors').launch({ grid: [cells], block: [THREADS] }, job);
    },
    evict(zeros, bytes) {
      find('evict').launch(everywhere, int64(zeros), int64(bytes / Int32Array.BYTES_PER_ELEMENT));
    },
  };
}
