import type { Target } from '../devices/device.ts';
import { ceilDiv } from '../packing.ts';
import { tiledVariant } from './gemm-launch.ts';
import type { Call, Kernel, Variant } from './kernel.ts';
import { packetWidth } from './packet.ts';

const QUAD = 4;
const PADDING = 4;
const BUFFERS = 2;
const FLOAT_BYTES = 4;

interface Shape {
  tile: [number, number];
  threadTile: [number, number];
  depth: number;
  residentBlocks: number;
  unroll: number;
  order: number;
  async: number;
}

const SHAPES: Shape[] = [
  { tile: [256, 128], threadTile: [16, 8], depth: 8, residentBlocks: 1, unroll: 2, order: 0, async: 1 },
  { tile: [64, 32], threadTile: [4, 4], depth: 32, residentBlocks: 2, unroll: 4, order: 0, async: 1 },
];

function copyPlan(call: Call, target: Target, shape: Shape, depthContiguous: boolean, width: number) {
  const async = target.computeCapability >= 80 && call.precision === 'fp32' && shape.async > Number(depthContiguous);
  return { async: Number(async), width: async && depthContiguous ? 1 : width };
}

function variantOf(call: Call, target: Target, shape: Shape): Variant {
  const { m, n, k, transA, transB } = call;
  const { tile, threadTile, depth } = shape;
  const a = copyPlan(call, target, shape, transA, packetWidth(QUAD, transA ? k : m, call.lda));
  const b = copyPlan(call, target, shape, !transB, packetWidth(QUAD, transB ? n : k, call.ldb));
  return tiledVariant(call, {
    file: shape.order >= 200 ? 'v1.cu' : 'register-tile.cu',
    tile,
    block: [ceilDiv(tile[0] * tile[1], threadTile[0] * threadTile[1])],
    sharedBytes: (BUFFERS * depth + 1) * (tile[0] + tile[1] + 10) * FLOAT_BYTES,
    defines: {
      TILE_ROWS: tile[0],
      TILE_COLUMNS: tile[1],
      THREAD_ROWS: threadTile[0],
      THREAD_COLUMNS: threadTile[1],
      DEPTH: depth,
      RESIDENT_BLOCKS: shape.residentBlocks,
      SPREAD: shape.unroll,
      ORDER: shape.order % 10,
 FENCE: 1 + Math.floor(shape.order % 100 / 10), NOCOPY: Number(Math.floor(shape.order / 100) % 2), UNROLL: Math.abs(shape.unroll), PEEL: Number(shape.unroll > 0),
      A_WIDTH: a.width,
      A_ASYNC: a.async,
      B_WIDTH: b.width,
      B_ASYNC: b.async,
      C_WIDTH: packetWidth(QUAD, m, call.ldc),
    },
    config: { threadTile: threadTile.join('×'), depth, t: `r${shape.residentBlocks} u${shape.unroll} o${shape.order} a${shape.async}` },
  });
}

export const registerTile: Kernel = {
  name: 'register-tile',
  idea: 'Each thread keeps a tile of C in registers, fed by vector loads through double buffers.',
  deviceKind: 'cuda',
  ops: ['gemm'],
  precisions: ['fp32', 'fp16', 'bf16'],
  variants: (call, target) => ((JSON.parse(process.env.RT ?? '{}') as Record<string, Shape[]>)[`${call.m}${call.transB ? 'T' : ''}`] ?? SHAPES).map((shape) => variantOf(call, target, shape)),
};
