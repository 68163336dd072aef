/** A model of wgmma's time under a plan. */
import { ELEMENT_BYTES } from '../../../../../core/model/problem.ts';
import type { Abilities } from '../../../devices/device.ts';
import { ceilDiv } from '../../../packing.ts';
import type { Call } from '../../kernel.ts';
import { isStacked } from '../extras.ts';
import { storedOperands, type StoredOperand } from '../gemm-launch.ts';
import { readingNs, softMax } from '../model.ts';
import { isStreamed, partialBytes } from '../scheduler.ts';
import { CONSUMER_COLUMNS, LINE_BYTES, linesOf, oriented, type Plan, type Tiling } from './plan.ts';

/** A cluster must lie within one group of multiprocessors, and fours leave some of them over. */
const SHARE_IN_FOURS = 0.93;

const LAUNCH_NS = 1150;
const CLUSTER_PEER_NS = 140;
/** One step of a consumer, for each row of the tile, and at the least. */
const ROW_NS = 1.09;
const LEAST_STEP_NS = 105;
/** With no second consumer, the Tensor Cores idle between steps. */
const LONE_CONSUMER_COST = 1.2;
/** A split FP32 has six instructions to a stage, in place of four. */
const SPLIT_FP32_WORK = 1.5;
/** A line that TMA loads costs its multiprocessor time, and L2, which all of them share. */
const LINE_NS = 0.74;
const L2_LINE_NS = { alone: 0.0098, inCluster: 0.0115 };
const SHARE_OF_B_FROM_L2 = 0.87;
/** The lines of a few tokens that start off these boundaries cost L2 so many times as much. */
const CONTENDED = { mostLines: 128, boundaryBytes: 64, cost: 2.5 };
/** A line outside the matrix. All multiprocessors wait for these in one queue. */
const ZERO_LINE_NS = 0.026;
/** Stream-k's blocks are at different depths, and find less in L2. */
const STREAM_COST = 1.23;
const STORED_ELEMENT_NS = 0.12;
const REDUCTION_NS = 2000;
/** For each multiprocessor. */
const PARTIAL_BYTES_PER_NS = 9;

export function workersFor({ processors }: Abilities, { cluster }: Tiling): number {
  const blocks = cluster[0] * cluster[1];
  return Math.max(1, Math.floor(((blocks > 2 ? SHARE_IN_FOURS : 1) * processors) / blocks));
}

/** The lines that a stage asks L2 for. One that starts off a line's boundary counts twice. */
function requestsOf(call: Call, { leading, alongK }: StoredOperand, positions: number): number {
  const strides = alongK ? [leading] : [leading, positions];
  let period = 1;
  while (strides.some((each) => (each * period * ELEMENT_BYTES[call.precision]) % LINE_BYTES > 0)) {
    period *= 2;
  }
  return linesOf(positions, alongK) * (2 - 1 / period);
}

/** Whether every block asks for the same few misaligned lines, which L2 is slow to hand out. */
export function isContended(call: Call, { alongK, columns, leading }: StoredOperand): boolean {
  const isFew = columns <= CONTENDED.mostLines && Math.max(call.m, call.n) > CONTENDED.mostLines;
  const isMisaligned = (leading * ELEMENT_BYTES[call.precision]) % CONTENDED.boundaryBytes > 0;
  return alongK && isFew && isMisaligned && !isStacked(call);
}

/** The time of one step while so many clusters are at work. */
function stepNs(call: Call, { tile, cluster, schedule }: Plan, clusters: number): number {
  const stored = storedOperands(call);
  const a = requestsOf(call, stored.a, tile[0]) / cluster[1];
  const b = requestsOf(call, stored.b, tile[1]) / cluster[0];
  const consumers = ceilDiv(tile[1], CONSUMER_COLUMNS);
  const work = call.precision === 'fp32' ? SPLIT_FP32_WORK : 1;
  const tilesDown = ceilDiv(call.m, schedule.tile[0]);
  const zeroLines = Math.max(0, tilesDown * schedule.tile[0] - linesOf(call.m, stored.a.alongK));
  const blocks = cluster[0] * cluster[1];
  const lineNs = blocks === 1 ? L2_LINE_NS.alone : L2_LINE_NS.inCluster;
  const costOf = (operand: StoredOperand): number =>
    isContended(call, operand) ? CONTENDED.cost : 1;
  const l2Ns = blocks * (costOf(stored.a) * a + costOf(stored.b) * SHARE_OF_B_FROM_L2 * b) * lineNs;
  return softMax(
    Math.max(consumers, LONE_CONSUMER_COST) * tile[0] * work * ROW_NS,
    Math.sqrt(consumers) * LEAST_STEP_NS,
    (a + b) * LINE_NS,
    clusters * (l2Ns + (zeroLines / tilesDown) * ZERO_LINE_NS),
  );
}

export function estimateNs(asked: Call, abilities: Abilities, plan: Plan): number {
  const call = oriented(asked, plan);
  const { tile, cluster, schedule } = plan;
  const { wholeTiles, steps, shares, shareSteps } = schedule;
  const workers = workersFor(abilities, plan);
  const storingNs = tile[0] * Math.min(tile[1], call.n) * STORED_ELEMENT_NS;
  const lastWave = wholeTiles % workers;
  const loopsNs =
    Math.floor(wholeTiles / workers) * steps * stepNs(call, plan, workers) +
    (lastWave > 0 ? steps * stepNs(call, plan, lastWave) : 0) +
    shareSteps * stepNs(call, plan, shares) * (isStreamed(schedule) ? STREAM_COST : 1);
  const partialsNs = partialBytes(call, schedule) / abilities.processors / PARTIAL_BYTES_PER_NS;
  return (
    LAUNCH_NS +
    (cluster[0] * cluster[1] - 1) * CLUSTER_PEER_NS +
    softMax(loopsNs, readingNs(call, abilities)) +
    ceilDiv(wholeTiles, workers) * storingNs +
    (shares > 0 ? REDUCTION_NS + partialsNs : 0)
  );
}
