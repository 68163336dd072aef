import { ELEMENT_BYTES } from '../../../../core/model/problem.ts';
import type { Program } from '../../compiler.ts';
import type { Abilities } from '../../devices/device.ts';
import { ceilDiv, int32, int64 } from '../../packing.ts';
import { ALL_EXTRAS, Unsupported, type Call, type Kernel, type Variant } from '../kernel.ts';
import { extrasDefines, extrasPacker, isGrouped } from './extras.ts';
import { gemmProgram, scalar } from './gemm-launch.ts';
import { addsInL2, boxesOf, inputMaps, outputMap, readsC, ringOf } from './hopper/memory.ts';
import { lateParts, MOST_WITH_OPTION, racedPlans } from './hopper/options.ts';
import {
  CONSUMER_COLUMNS,
  gathers,
  instructionRows,
  oriented,
  promotes,
  storesAsynchronously,
  trimsB,
  type Plan,
} from './hopper/plan.ts';
import { lentPlansFor } from './hopper/plans.ts';
import { PACKET_BYTES } from './packet.ts';
import { needsRepack, repacked, type Form, type Repackable } from './repack.ts';
import { jobCount, scheduleDefines, withSchedule } from './scheduler.ts';

const WARPGROUP = 128;

function programOf(call: Call, plan: Plan, stages: number): Program {
  const product = oriented(call, plan);
  const [rows, columns] = plan.tile;
  const [down, across] = plan.cluster;
  const boxes = boxesOf(call, plan);
  const asynchronous = storesAsynchronously(call, plan.isLent);
  const partRows = instructionRows(call, rows);
  return gemmProgram('wgmma.cu', product, {
    TILE_M: rows,
    TILE_N: columns,
    CLUSTER_M: down,
    CLUSTER_N: across,
    STAGES: stages,
    STAGING_BOXES: boxes.staging,
    HELD_BOXES: boxes.held,
    ASYNC_STORES: Number(asynchronous),
    READS_C: Number(readsC(call, plan)),
    ...scheduleDefines(plan.schedule),
    ...extrasDefines(product),
    ...(partRows < rows && { INSTRUCTION_ROWS: partRows }),
    ...(call.precision === 'fp8' && !promotes(call) && { ACCUMULATES_FAST: 1 }),
    ...(addsInL2(call, plan) && { ADDS_TO_C: 1 }),
    ...(trimsB(product, plan) && { TRIMS_B: 1 }),
    ...(plan.transposed && { TRANSPOSES_C: 1 }),
    ...(plan.copiesLate && { COPIES_LATE: 1 }),
    ...(plan.storesRuns && { STORES_RUNS: 1 }),
    ...(plan.streamedSixteenths && { STREAMED_SIXTEENTHS: plan.streamedSixteenths }),
  });
}

export function wgmmaVariant(call: Call, abilities: Abilities, plan: Plan): Variant {
  const product = oriented(call, plan);
  const threads = (ceilDiv(plan.tile[1], CONSUMER_COLUMNS) + 1) * WARPGROUP;
  const { stages, sharedBytes } = ringOf(call, abilities, plan);
  const program = programOf(call, plan, stages);
  const asynchronous = storesAsynchronously(call, plan.isLent);
  const clusterBlocks = plan.cluster[0] * plan.cluster[1];
  const scalars = [
    ...[product.m, product.n, product.k].map(int32),
    ...[call.alpha, call.beta].map((value) => scalar(call, value)),
  ];
  return withSchedule(call, abilities, plan.schedule, {
    config: {
      tile: plan.tile.join('×'),
      cluster: plan.cluster.join('×'),
      stages,
      ...(plan.transposed && { computes: 'Cᵀ' }),
      ...(plan.storesRuns && { stores: 'runs' }),
      ...(plan.loadsC && { loads: 'C' }),
      ...(plan.isPaired && { blocksEach: 2 }),
      ...(plan.streamedSixteenths && { evictsFirst: `${plan.streamedSixteenths}/16 of A` }),
    },
    programs: [program],
    bind({ find }, further = []) {
      const kernel = find(program, 'gemm', sharedBytes);
      const resident =
        clusterBlocks > 1 ? kernel.residentClusters(threads, clusterBlocks) : Infinity;
      const clusters = Math.min(
        jobCount(plan.schedule),
        resident,
        Math.floor(abilities.processors / clusterBlocks) * (plan.isPaired ? 2 : 1),
      );
      const launch = {
        grid: [clusters * clusterBlocks],
        block: [threads],
        clusterBlocks,
        overlap: true,
      };
      const extras = extrasPacker(call, plan.transposed);
      return (operands) => {
        const { a, b, c } = operands;
        const [mapA, mapB] = plan.transposed
          ? inputMaps(product, plan, b, a)
          : inputMaps(product, plan, a, b);
        const maps = [mapA, mapB, asynchronous ? outputMap(c, call, plan) : mapA];
        const output = [int64(c), int32(call.ldc)];
        kernel.launch(launch, ...maps, ...scalars, ...output, ...extras(operands), ...further);
      };
    },
  });
}

/** The instruction transposes only 16-bit elements. */
function wgmmaForm({ precision }: Call): Form {
  return ELEMENT_BYTES[precision] === 2 ? 'aligned' : 'aligned along k';
}

function ownVariants(call: Call, abilities: Abilities): Variant[] {
  return racedPlans(call, abilities).map((plan) => wgmmaVariant(call, abilities, plan));
}

/** Groups decide which operand is the kernel's B, so gathering cannot. */
function mayGather(call: Call): boolean {
  return gathers(call) && !isGrouped(call);
}

/** Whether only one operand lies across k, which can be the kernel's B with no repack. */
function canGather(call: Call): boolean {
  return mayGather(call) && call.transA === call.transB && !needsRepack(call, 'aligned');
}

function copyingLate(call: Call, abilities: Abilities, plan: Plan): Repackable[] {
  const copiesFrom = lateParts(call, abilities, plan);
  if (copiesFrom.a === undefined && copiesFrom.b === undefined) return [];
  return [{ ...wgmmaVariant(call, abilities, { ...plan, copiesLate: true }), copiesFrom }];
}

/** For operands of any layout and alignment. The likeliest plans also overlap the repack. */
export function repackingWgmma(call: Call, abilities: Abilities): Variant[] {
  const inPlace = canGather(call) && !call.transA ? ownVariants(call, abilities) : [];
  // Gathering A transposes the product, which then cannot split k, and is slow to store without TMA.
  const isStillUseful = ({ schedule }: Plan): boolean =>
    inPlace.length === 0 || schedule.shares > 0 || !storesAsynchronously(call);
  const form = mayGather(call) ? 'aligned, A along k' : wgmmaForm(call);
  const copying = repacked(call, abilities, form, (aligned, copiesStraight) => {
    const plans = racedPlans(aligned, abilities).filter(isStillUseful);
    const overlapping = plans.flatMap((plan) => copyingLate(aligned, abilities, plan));
    return [
      ...plans.map((plan) => wgmmaVariant(aligned, abilities, plan)),
      ...overlapping.slice(0, copiesStraight ? MOST_WITH_OPTION : 0),
    ];
  });
  return [...inPlace, ...copying];
}

function requireOperands(call: Call): void {
  if (!needsRepack(call, wgmmaForm(call))) return;
  const need = needsRepack(call, 'aligned')
    ? `lda and ldb to be multiples of ${PACKET_BYTES / ELEMENT_BYTES[call.precision]}`
    : `layout TN (NT in row-major order) in ${call.precision}`;
  throw new Unsupported(`wgmma needs ${need}; lab repacks operands that are not.`);
}

export const wgmma: Kernel = {
  name: 'wgmma',
  idea: "Hopper's TMA feeds warpgroup-wide products, in persistent, clustered, specialised blocks.",
  deviceKind: 'cuda',
  ops: ['gemm'],
  precisions: ['fp16', 'bf16', 'tf32', 'fp8', 'int8'],
  takes: ALL_EXTRAS,
  leastCapability: 90,
  mostCapability: 90,
  variants(call, abilities) {
    if (!canGather(call)) requireOperands(call);
    return ownVariants(call, abilities);
  },
  lentVariants(call, abilities) {
    requireOperands(call);
    return lentPlansFor(call, abilities).map((plan) => wgmmaVariant(call, abilities, plan));
  },
};
