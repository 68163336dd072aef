import { ELEMENT_BYTES } from '../../../core/problem.ts';
import type { Target } from '../devices/device.ts';
import { ceilDiv, int32, int64, roundUp } from '../packing.ts';
import { gemmParameters, gemmProgram } from './gemm-launch.ts';
import { Unsupported, type Call, type Kernel, type Variant } from './kernel.ts';
import { packetWidth } from './packet.ts';

const MOST_COLUMNS = 8;
const WARP = 32;
const THREADS = 256;
const PACKET_BYTES = 16;
const PANEL_BYTES = 16384;

/** A block's threads along and across A's contiguous lines, and what each loads in one step. */
interface Shape {
  along: number;
  across: number;
  packets: number;
  lines: number;
  resident: number;
  /** k is sliced until each multiprocessor has about so many blocks. */
  fill: number;
}

interface Options {
  /** B is all ones, and is never read. */
  ones?: boolean;
  /** The call is the transpose of the one that was asked for: A and B trade places. */
  transposed?: boolean;
}

function powerOfTwoFrom(least: number): number {
  return 2 ** Math.ceil(Math.log2(least));
}

function widthOf({ precision, transA, m, k, lda }: Call): number {
  return packetWidth(Math.min(4, PACKET_BYTES / ELEMENT_BYTES[precision]), transA ? k : m, lda);
}

function shapesOf(call: Call): Shape[] {
  const tried = (JSON.parse(process.env.SK ?? '{}') as Record<string, Shape[]>)[`${call.m}${call.transA ? 'T' : 'N'}`];
  if (tried) return tried;
  const width = widthOf(call);
  const packets = width === 1 ? 4 : 1;
  const length = call.transA ? call.k : call.m;
  const along = Math.min(WARP, Math.max(2, powerOfTwoFrom(length / (width * packets))));
  return [{ along, across: THREADS / along, packets, lines: 4, resident: 2, fill: 4 }];
}

function variantOf(call: Call, target: Target, shape: Shape, options: Options): Variant {
  const { m, n, k, transA } = call;
  const width = widthOf(call);
  const sumBytes = call.precision === 'fp64' ? 8 : 4;
  const [stepAlong, stepAcross] = [shape.along * shape.packets * width, shape.across * shape.lines];
  const [blockRows, stepDepth] = transA ? [stepAcross, stepAlong] : [stepAlong, stepAcross];
  const rowBlocks = ceilDiv(m, blockRows);
  const wantedSlices = Math.max(1, Math.floor((shape.fill * target.processors) / rowBlocks));
  const sliceDepth = Math.min(k, roundUp(Math.max(256, k / wantedSlices), stepDepth));
  const slices = ceilDiv(k, sliceDepth);

  const program = gemmProgram('skinny.cu', call, {
    COLUMNS: n,
    ONES: Number(options.ones ?? false),
    TRANS_C: Number(options.transposed ?? false),
    THREADS_ALONG: shape.along,
    THREADS_ACROSS: shape.across,
    WIDTH: width,
    PACKETS: shape.packets,
    LINES: shape.lines,
    RESIDENT_BLOCKS: shape.resident,
    PANEL_DEPTH: Math.max(stepDepth, PANEL_BYTES / sumBytes / powerOfTwoFrom(n)),
  });
  const launch = { grid: [rowBlocks, slices], block: [shape.along, shape.across] };
  const lanes = Math.min(WARP, powerOfTwoFrom(slices));
  const joinLaunch = { grid: [ceilDiv(m * n * lanes, THREADS)], block: [lanes, THREADS / lanes] };
  return {
    config: { rowsPerBlock: blockRows, slices, t: Object.values(shape).join(',') },
    programs: [program],
    scratchBytes: slices > 1 ? slices * m * n * sumBytes : 0,
    bind({ find, scratch }) {
      const [multiply, join] = [find(program, 'skinny'), find(program, 'join_slices')];
      return ({ a, b, c }) => {
        const parameters = gemmParameters(call, options.transposed ? { a: b, b: a, c } : { a, b, c });
        multiply.launch(launch, ...parameters, int32(sliceDepth), int64(scratch));
        if (slices > 1) join.launch(joinLaunch, ...parameters, int32(slices), int64(scratch));
      };
    },
  };
}

export function skinnyVariants(call: Call, target: Target, options: Options = {}): Variant[] {
  return shapesOf(call).map((shape) => variantOf(call, target, shape, options));
}

/** Cᵀ = Bᵀ·Aᵀ. */
function transpose(call: Call): Call {
  const { m, n, lda, ldb, transA, transB } = call;
  return { ...call, m: n, n: m, lda: ldb, ldb: lda, transA: !transB, transB: !transA };
}

export const skinny: Kernel = {
  name: 'skinny',
  idea: 'For up to 8 columns: reads A once at memory speed, with B waiting in shared memory.',
  deviceKind: 'cuda',
  ops: ['gemm', 'gemv'],
  precisions: ['fp64', 'fp32', 'fp16', 'bf16'],
  variants(call, target) {
    if (call.n <= MOST_COLUMNS) return skinnyVariants(call, target);
    // A skinny problem in row-major order arrives with its few columns as rows.
    if (call.m <= MOST_COLUMNS) return skinnyVariants(transpose(call), target, { transposed: true });
    throw new Unsupported(`skinny needs n or m to be at most ${MOST_COLUMNS}.`);
  },
};
