/** Options that no model covers. The likeliest plans that one may suit are raced again with it. */
import { ELEMENT_BYTES } from '../../../../../core/model/problem.ts';
import type { Abilities } from '../../../devices/device.ts';
import { ceilDiv, roundUp } from '../../../packing.ts';
import type { Call } from '../../kernel.ts';
import { isStacked } from '../extras.ts';
import { workersFor } from './estimate.ts';
import { addsInL2, ringOf } from './memory.ts';
import { CONSUMER_COLUMNS, PANEL_LINES, storesAsynchronously, type Plan } from './plan.ts';
import { plansFor } from './plans.ts';

export const MOST_WITH_OPTION = 2;
/** Runs pay where storing is much of a tile's time, and must leave the main loop enough stages. */
const FOR_RUNS = { mostSteps: 16, leastStages: 3 };
/** Two blocks have registers only for small tiles, and gain only if each has many. */
const FOR_PAIRS = { mostRows: 128, leastTilesEach: 4 };

/**
 * For each multiprocessor. Each half of L2 keeps its own copy of what its side has read, so it keeps
 * less than its size. Only from `streamedFrom` on does it pay to give up the rest.
 */
const L2_BYTES = { all: 397_000, kept: 205_000, streamedFrom: 265_000 };

/** As scheduler.cuh orders the tiles. */
const BAND_ROWS = 2048;
/** Rows of A or columns of B that a block's idle warps copy during one of the largest tiles. */
const LATE_POSITIONS = 14;
const LARGEST_TILE = 256 * 128;

function storingRuns(call: Call, abilities: Abilities, plan: Plan): Plan[] {
  if (storesAsynchronously(call) || call.beta !== 0 || plan.transposed) return [];
  const inRuns = { ...plan, storesRuns: true };
  const fits = ringOf(call, abilities, inRuns).stages >= FOR_RUNS.leastStages;
  const { shares, steps } = plan.schedule;
  return fits && shares === 0 && steps <= FOR_RUNS.mostSteps ? [inRuns] : [];
}

/** L2 adds to C more slowly than it stores, which shows where k is short. */
function loadingC(call: Call, _: Abilities, plan: Plan): Plan[] {
  return addsInL2(call, plan) && plan.schedule.wholeTiles > 0 ? [{ ...plan, loadsC: true }] : [];
}

function pairing(call: Call, { processors }: Abilities, plan: Plan): Plan[] {
  const { tile, cluster, schedule } = plan;
  const isSmall = tile[0] <= FOR_PAIRS.mostRows && tile[1] <= CONSUMER_COLUMNS && cluster[1] === 1;
  const areMany = schedule.shares === 0 && schedule.tiles >= FOR_PAIRS.leastTilesEach * processors;
  return isStacked(call) && isSmall && areMany ? [{ ...plan, isPaired: true }] : [];
}

/** For a hot A that is read about once in a call, and that L2 could hold but does not keep. */
function keepingA(call: Call, { processors }: Abilities, plan: Plan): Plan[] {
  const { m, n, k, precision, outputType, cache } = call;
  const { tile, cluster, transposed } = plan;
  const isReadOnce = !transposed && cluster[1] === 1 && n <= 2 * tile[1] && !isStacked(call);
  const ofA = (m * k * ELEMENT_BYTES[precision]) / processors;
  const ofRest = (n * (k * ELEMENT_BYTES[precision] + m * ELEMENT_BYTES[outputType])) / processors;
  const nearlyFits = ofA > L2_BYTES.streamedFrom && ofA + ofRest <= L2_BYTES.all;
  if (cache !== 'hot' || !isReadOnce || !nearlyFits) return [];
  return [{ ...plan, streamedSixteenths: Math.round(16 * (1 - L2_BYTES.kept / ofA)) }];
}

export function racedPlans(call: Call, abilities: Abilities): Plan[] {
  const plans = plansFor(call, abilities);
  const withOption = (option: typeof keepingA): Plan[] =>
    plans.flatMap((plan) => option(call, abilities, plan)).slice(0, MOST_WITH_OPTION);
  return [...plans, ...[storingRuns, loadingC, pairing, keepingA].flatMap(withOption)];
}

/** Where the parts of A and B begin that the first wave does not read, and can be copied during it. */
export function lateParts(
  call: Call,
  abilities: Abilities,
  plan: Plan,
): Partial<Record<'a' | 'b', number>> {
  const { tile, schedule, transposed } = plan;
  const isSimple =
    !transposed && schedule.shares === 0 && !isStacked(call) && call.scaling !== 'block';
  if (!isSimple || tile[1] <= CONSUMER_COLUMNS) return {};
  const [rows, columns] = schedule.tile;
  const workers = workersFor(abilities, plan);
  const band = Math.min(Math.floor(BAND_ROWS / rows), ceilDiv(call.m, rows));
  const read = {
    a: ceilDiv(workers, band * ceilDiv(call.n, columns)) * band * rows,
    b: ceilDiv(workers, band) * columns,
  };
  const most = (LATE_POSITIONS * abilities.processors * tile[0] * tile[1]) / LARGEST_TILE;
  const startOf = (first: number, positions: number): number | undefined => {
    const start = roundUp(Math.max(first, positions - most), PANEL_LINES);
    return start < positions ? start : undefined;
  };
  return { a: startOf(read.a, call.m), b: startOf(read.b, call.n) };
}
