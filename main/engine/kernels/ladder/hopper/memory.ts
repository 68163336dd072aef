/** How a plan of wgmma's lays out its registers and shared memory, and the tensor maps to match. */
import { ELEMENT_BYTES } from '../../../../../core/model/problem.ts';
import type { Address, Tensor } from '../../../../../native/addon.ts';
import type { Abilities } from '../../../devices/device.ts';
import { roundUp } from '../../../packing.ts';
import type { Call } from '../../kernel.ts';
import { isStacked } from '../extras.ts';
import { storedOperands, type StoredOperand } from '../gemm-launch.ts';
import {
  addsToC,
  CONSUMER_COLUMNS,
  gathers,
  instructionRows,
  LINE_BYTES,
  linesOf,
  oriented,
  PANEL_LINES,
  promotes,
  scaleSpans,
  storesAsynchronously,
  trimsB,
  type Plan,
} from './plan.ts';

/** These mirror native/kernels/wgmma.cu and its headers. */
const BOX_COLUMNS = 16;
const BOX_REGISTERS = 16;
const SECTOR_BYTES = 32;
const BARRIER_BYTES = 512;

const MOST_STAGES = { own: 32, lent: 8 };
/**
 * For a few tokens a block takes half of the shared memory, which is enough to keep the weights
 * coming. The next launch can then set itself up beside it.
 */
const FEW_TOKENS = { rows: 128, columns: 32 };
const HALF_OF_SHARED_BYTES = 112 * 1024;

/** What accumulators and held boxes may take. */
const DATA_REGISTERS = 224;
/** A warp that writes C itself gains from a second staging box only in a tile of more than this. */
const FEW_BOXES = 6;

/** How many boxes' worth of registers go to other things. */
function boxesLost(call: Call, { schedule, copiesLate, isLent }: Plan): number {
  const isBusy = promotes(call) || copiesLate || schedule.shares > 0 || isStacked(call);
  const forTerms = [call.epilogue, call.scaling].filter((term) => term !== 'none').length;
  const forStores = storesAsynchronously(call, isLent) ? 0 : 1;
  return forStores + (isBusy ? 2 : 0) + forTerms + (gathers(call) ? 2 : 0);
}

export function readsC(call: Call, { isLent, loadsC }: Plan): boolean {
  return call.beta !== 0 && !(addsToC(call) && storesAsynchronously(call, isLent) && !loadsC);
}

/** Whether TMA adds the product to C, in L2. */
export function addsInL2(call: Call, plan: Plan): boolean {
  return call.beta !== 0 && !readsC(call, plan);
}

/** How a finished tile waits: what fits the staging area leaves at once, and registers hold more. */
export function boxesOf(call: Call, plan: Plan) {
  const [rows] = plan.tile;
  const asynchronous = storesAsynchronously(call, plan.isLent);
  const elementBytes = asynchronous ? ELEMENT_BYTES[call.outputType] : 4;
  const boxes = Math.floor((rows * elementBytes) / LINE_BYTES);
  const wantsTwo = boxes > (asynchronous ? 0 : FEW_BOXES);
  const staging = wantsTwo && boxes % 2 === 0 ? 2 : 1;
  const accumulators = (rows + (promotes(call) ? instructionRows(call, rows) : 0)) / 2;
  const spare = Math.floor((DATA_REGISTERS - accumulators) / BOX_REGISTERS) - boxesLost(call, plan);
  const holdsNone = plan.storesRuns || (!asynchronous && call.beta !== 0);
  const held = holdsNone ? 0 : Math.max(0, Math.min(boxes - staging, spare));
  return { staging, held };
}

/** Of one warp. With runs it is `kRunStagingBytes`. */
function stagingBytes(call: Call, plan: Plan): number {
  if (!plan.storesRuns) return boxesOf(call, plan).staging * BOX_COLUMNS * LINE_BYTES;
  const leastPitch = roundUp(plan.tile[0] * ELEMENT_BYTES[call.outputType], LINE_BYTES) + 16;
  return BOX_COLUMNS * (leastPitch + SECTOR_BYTES) + SECTOR_BYTES;
}

/** `BlockScales::kStageBytes`. */
function scaleBytes({ scaling }: Call, { tile: [rows, columns] }: Plan): number {
  if (scaling !== 'block') return 0;
  return (roundUp(columns, CONSUMER_COLUMNS) + scaleSpans(rows)) * ELEMENT_BYTES.fp32;
}

/** The stages get the shared memory that the staging area leaves. */
export function ringOf(call: Call, abilities: Abilities, plan: Plan) {
  const [rows, columns] = plan.tile;
  const { a, b } = storedOperands(oriented(call, plan));
  const lines = linesOf(rows, a.alongK) + linesOf(columns, b.alongK);
  const stageBytes = lines * LINE_BYTES + scaleBytes(call, plan);
  const warps = roundUp(columns, CONSUMER_COLUMNS) / BOX_COLUMNS;
  const otherBytes = warps * stagingBytes(call, plan) + BARRIER_BYTES;
  const isFew = rows <= FEW_TOKENS.rows && columns <= FEW_TOKENS.columns;
  const budget = isFew || plan.isPaired ? HALF_OF_SHARED_BYTES : abilities.sharedBytes;
  const fitting = Math.floor((budget - otherBytes) / stageBytes);
  const stages = Math.min(fitting, plan.isLent ? MOST_STAGES.lent : MOST_STAGES.own);
  return { stages, sharedBytes: stages * stageBytes + otherBytes };
}

/** As `TileLoader` cuts a tile into boxes for the blocks that share it. */
function boxLines(lines: number, panel: number, sharers: number): number {
  if (lines % panel !== 0) return lines / sharers;
  return (lines / panel) % sharers === 0 ? panel : panel / sharers;
}

/** A third dimension counts the matrices, and a box lies within one. */
function stacked(matrix: Tensor, count: number): Tensor {
  return { ...matrix, extent: [...matrix.extent, count], box: [...matrix.box, 1] };
}

function inputMap(
  address: Address,
  call: Call,
  stored: StoredOperand,
  positions: number,
  sharers: number,
): Tensor {
  const elementBytes = ELEMENT_BYTES[call.precision];
  const panel = stored.alongK ? PANEL_LINES : LINE_BYTES / elementBytes;
  const lines = boxLines(linesOf(positions, stored.alongK), panel, sharers);
  return {
    address,
    elementBytes,
    extent: [stored.rows, stored.columns],
    pitchBytes: stored.leading * elementBytes,
    box: [LINE_BYTES / elementBytes, lines],
    // Along k the next stage wants the rest. Across it, that is another block's.
    fetchesAhead: stored.alongK,
  };
}

export function inputMaps(product: Call, plan: Plan, a: Address, b: Address): [Tensor, Tensor] {
  const { tile, cluster } = plan;
  const stored = storedOperands(product);
  const mapA = inputMap(a, product, stored.a, tile[0], cluster[1]);
  // Fetching ahead would bring a stage that is to stay with one that is not.
  if (plan.streamedSixteenths) mapA.fetchesAhead = false;
  const mapB = inputMap(b, product, stored.b, tile[1], cluster[0]);
  if (trimsB(product, plan)) mapB.box = [mapB.box[0], product.n];
  return [
    isStacked(product) ? stacked(mapA, stored.a.count) : mapA,
    product.batch > 1 ? stacked(mapB, stored.b.count) : mapB,
  ];
}

export function outputMap(address: Address, call: Call, { transposed }: Plan): Tensor {
  const elementBytes = ELEMENT_BYTES[call.outputType];
  const boxRows = LINE_BYTES / elementBytes;
  const matrix: Tensor = {
    address,
    elementBytes,
    extent: [call.m, call.n],
    pitchBytes: call.ldc * elementBytes,
    box: transposed ? [BOX_COLUMNS, boxRows] : [boxRows, BOX_COLUMNS],
    fetchesAhead: false,
  };
  return call.batch > 1 ? stacked(matrix, call.batch) : matrix;
}
