/** Which of wgmma's tiles, clusters and cuts along k are worth racing for a problem. */
import { ELEMENT_BYTES } from '../../../../../core/model/problem.ts';
import type { Abilities } from '../../../devices/device.ts';
import { ceilDiv, roundUp } from '../../../packing.ts';
import type { Call } from '../../kernel.ts';
import { isGrouped } from '../extras.ts';
import { storedOperands, transpose } from '../gemm-launch.ts';
import { contenders } from '../model.ts';
import { groupSpans, splitsOf, wholeTiles, type Schedule } from '../scheduler.ts';
import { estimateNs, isContended, workersFor } from './estimate.ts';
import {
  CONSUMER_COLUMNS,
  gathers,
  instructionRows,
  LINE_BYTES,
  oriented,
  PANEL_LINES,
  scaleSpans,
  storesAsynchronously,
  trimsB,
  type Plan,
  type Tiling,
} from './plan.ts';

/** Neighbours down C share B. L2 often serves their reads as one, so sharing A gains more. */
const CLUSTERS: Tiling['cluster'][] = [
  [1, 1],
  [1, 2],
  [2, 2],
];
/** For a contended B, which its blocks take turns to fetch. */
const CLUSTER_DOWN: Tiling['cluster'] = [4, 1];
const TILE_ROWS = Array.from({ length: 16 }, (_, index) => 16 * (index + 1));
const NARROW_COLUMNS = [16, 32];
/** Each span of a tile's rows that may have another block scale takes a register. */
const MOST_SCALE_SPANS = 4;

/** A few tokens get a tile no wider than they are, since TMA is slow to make up zeros. */
function tileColumnsFor(call: Call, cluster: Tiling['cluster']): number[] {
  const widest = groupSpans(call).reduce((most, span) => Math.max(most, span), 0) || call.n;
  const widths = [CONSUMER_COLUMNS, 2 * CONSUMER_COLUMNS].slice(
    0,
    ceilDiv(widest, CONSUMER_COLUMNS),
  );
  const narrowest = call.transB ? Infinity : roundUp(widest, widest <= 8 ? 8 : 16);
  const fitted = widths
    .map((width) => Math.min(width, narrowest))
    .filter((columns) => cluster[1] === 1 || widest > columns);
  // Groups differ in width, so a tile that is too narrow for the widest may still be best.
  const isMixed = isGrouped(call) && !call.transB && cluster[1] === 1;
  return [...(isMixed ? NARROW_COLUMNS.filter((columns) => columns < narrowest) : []), ...fitted];
}

function tileRowsFor(call: Call, cluster: Tiling['cluster']): number[] {
  return TILE_ROWS.filter(
    (rows) =>
      rows <= roundUp(call.m, 32) &&
      (cluster[0] === 1 || call.m > rows) &&
      TILE_ROWS.includes(instructionRows(call, rows)) &&
      (call.scaling !== 'block' || scaleSpans(rows) <= MOST_SCALE_SPANS),
  );
}

function tilingsFor(call: Call): Tiling[] {
  const tilingsOf = (cluster: Tiling['cluster']): Tiling[] =>
    tileColumnsFor(call, cluster).flatMap((columns) =>
      tileRowsFor(call, cluster).map((rows): Tiling => ({ tile: [rows, columns], cluster })),
    );
  const sharing = isContended(call, storedOperands(call).b) ? tilingsOf(CLUSTER_DOWN) : [];
  return [...CLUSTERS.flatMap(tilingsOf), ...sharing.filter((tiling) => trimsB(call, tiling))];
}

function transposedTilingsFor(call: Call): Tiling[] {
  return tilingsFor(transpose(call)).map((tiling) => ({ ...tiling, transposed: true }));
}

/** Whether a transposed tile has a width that no tile has otherwise, and leaves by TMA. */
function isWorthTransposing(call: Call, { tile: [rows] }: Tiling): boolean {
  const isNew = rows > 2 * CONSUMER_COLUMNS || rows % CONSUMER_COLUMNS > 0;
  const fillsBoxes = (rows * ELEMENT_BYTES[call.outputType]) % LINE_BYTES === 0;
  return isNew && fillsBoxes && storesAsynchronously(call);
}

export function wholePlan(call: Call, tiling: Tiling): Plan {
  const { tile, cluster } = tiling;
  const steps = ceilDiv(call.k * ELEMENT_BYTES[call.precision], LINE_BYTES);
  const ofCluster: Schedule['tile'] = [tile[0] * cluster[0], tile[1] * cluster[1]];
  return { ...tiling, schedule: wholeTiles(oriented(call, tiling), ofCluster, steps) };
}

function likeliest(call: Call, abilities: Abilities, plans: Plan[]): Plan[] {
  const estimates = plans.map((plan) => ({ plan, timeNs: estimateNs(call, abilities, plan) }));
  // A transposed tiling that promises no gain is mostly the twin of one that is raced anyway.
  const plainNs = Math.min(
    ...estimates.map(({ plan, timeNs }) => (plan.transposed ? Infinity : timeNs)),
  );
  const isTwin = ({ transposed, cluster }: Plan): boolean =>
    transposed === true && cluster !== CLUSTER_DOWN;
  return contenders(
    estimates.filter(({ plan, timeNs }) => !isTwin(plan) || timeNs < plainNs),
    ({ schedule, cluster }) => (schedule.shares > 0 ? 'split' : cluster.join()),
  );
}

/** Only the kernel's columns can have groups, have block scales of their own, or be gathered. */
function columnsMustBe(call: Call): 'm' | 'n' | null {
  if (gathers(call)) return call.transB ? 'n' : 'm';
  return isGrouped(call) || call.scaling === 'block' ? call.groupedAlong : null;
}

export function plansFor(call: Call, abilities: Abilities): Plan[] {
  const columns = columnsMustBe(call);
  const transposed = transposedTilingsFor(call);
  const asPlans = (tilings: Tiling[]): Plan[] => tilings.map((tiling) => wholePlan(call, tiling));
  if (columns === 'm') return likeliest(call, abilities, asPlans(transposed));
  const plans = asPlans(tilingsFor(call)).flatMap((whole) => {
    const splits = splitsOf(whole.schedule, workersFor(abilities, whole), [1, 0.5]);
    return [whole, ...splits.map((schedule) => ({ ...whole, schedule }))];
  });
  const others = transposed.filter(
    (tiling) => columns === null && isWorthTransposing(call, tiling),
  );
  return likeliest(call, abilities, [...plans, ...asPlans(others)]);
}

/** Whole tiles of whole panels, alone or in pairs side by side. */
export function lentPlansFor(call: Call, abilities: Abilities): Plan[] {
  const inPanels = { ...call, m: roundUp(call.m, PANEL_LINES), n: roundUp(call.n, PANEL_LINES) };
  const plans = tilingsFor(inPanels)
    .filter(({ tile, cluster }) => tile[0] % PANEL_LINES === 0 && cluster[0] === 1)
    .filter(({ tile: [rows] }) => instructionRows(call, rows) === rows)
    .map((tiling) => ({ ...wholePlan(call, tiling), isLent: true }));
  return likeliest(call, abilities, plans);
}
