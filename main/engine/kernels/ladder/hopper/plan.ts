/** One way for wgmma to run a call, and which of the kernel's paths a call takes. */
import { ELEMENT_BYTES, SCALE_BLOCK } from '../../../../../core/model/problem.ts';
import { roundUp } from '../../../packing.ts';
import type { Call } from '../../kernel.ts';
import { isGrouped, isStacked } from '../extras.ts';
import { transpose } from '../gemm-launch.ts';
import { PACKET_BYTES } from '../packet.ts';
import type { Schedule } from '../scheduler.ts';

/** These mirror native/kernels/wgmma.cu and its headers. */
export const LINE_BYTES = 128;
export const PANEL_LINES = 64;
export const CONSUMER_COLUMNS = 64;

export interface Tiling {
  /** Rows and columns of C for one block. */
  tile: [number, number];
  /** Blocks down and across in one cluster. */
  cluster: [number, number];
  /** Whether these are of Cᵀ, which the kernel computes as if it were C. */
  transposed?: boolean;
}

export interface Plan extends Tiling {
  /** Its tiles are a cluster's. */
  schedule: Schedule;
  /** Whether it is for a user's file, and keeps to what the released source understands. */
  isLent?: boolean;
  /** Whether it finishes the repack of its operands. See hopper/late-copy.cuh. */
  copiesLate?: boolean;
  /** See hopper/runs.cuh. */
  storesRuns?: boolean;
  /** Whether a multiprocessor takes two blocks, so that one can work while the other waits. */
  isPaired?: boolean;
  /** Whether it loads the old C although TMA could add to it. */
  loadsC?: boolean;
  /** How much of A L2 is told to give up first. */
  streamedSixteenths?: number;
}

/** Promotion takes a second set of accumulators, so a taller tile is multiplied in halves. */
const MOST_PROMOTED_ROWS = 192;

/** Block scales need each stage's sum apart, however fast the accumulation may be. */
export function promotes({ precision, accumulate, scaling }: Call): boolean {
  if (precision === 'fp8') return accumulate !== 'fast' || scaling === 'block';
  return precision === 'fp32';
}

export function instructionRows(call: Call, rows: number): number {
  return promotes(call) && rows > MOST_PROMOTED_ROWS ? rows / 2 : rows;
}

/** Whether an operand passes through registers. See hopper/left-fragments.cuh. */
export function gathers({ precision, transA, transB }: Call): boolean {
  return precision === 'tf32' && (!transA || transB);
}

/** `BlockScales::kSpans`. */
export function scaleSpans(rows: number): number {
  return rows / Math.min(SCALE_BLOCK, rows & -rows);
}

/** TMA can add to C, but cannot scale it first, or apply an activation after. */
export function addsToC(call: Call): boolean {
  const isLinear = call.epilogue === 'none' || call.epilogue === 'bias';
  return call.beta === 1 && call.outputType === 'fp32' && isLinear && !isStacked(call);
}

/** TMA needs C's columns to start and end on packets. */
export function storesAsynchronously(call: Call, isLent = false): boolean {
  const aligned = (elements: number): boolean =>
    (elements * ELEMENT_BYTES[call.outputType]) % PACKET_BYTES === 0;
  const takesBeta = call.beta === 0 || !isLent;
  return takesBeta && aligned(call.ldc) && aligned(call.m);
}

/** Whether all of B's lines fit in one box, which can then end with them. TMA is slow to make up zeros. */
export function trimsB(product: Call, { tile, isLent }: Pick<Plan, 'tile' | 'isLent'>): boolean {
  const isOneBox = product.n <= tile[1] && tile[1] < 2 * PANEL_LINES;
  return isOneBox && !product.transB && !isGrouped(product) && !isLent;
}

export function oriented(call: Call, { transposed }: Pick<Tiling, 'transposed'>): Call {
  return transposed ? transpose(call) : call;
}

/** The lines of shared memory that a stage of an operand takes. */
export function linesOf(positions: number, alongK: boolean): number {
  return alongK ? positions : roundUp(positions, PANEL_LINES);
}
