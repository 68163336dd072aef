/** A workload's tables: the list to be measured, then the time by layer, and the totals. */
import { ABOVE_PEAK, isTimed, type RatedResult } from '../../analysis/metrics.ts';
import { isWhole, layersOf, layerTimeMs, type Total } from '../../analysis/totals.ts';
import {
  formatPercent,
  formatRatio,
  formatThreeDigits,
  plural,
  traitLabels,
} from '../../model/format.ts';
import { commonTo, distinct, groupsOf } from '../../model/grouping.ts';
import { flopCount } from '../../model/problem.ts';
import { unitFor } from '../../model/units.ts';
import type { ListedStep } from '../../planning/workloads/passes.ts';
import { tableOf, type Section } from '../document.ts';
import { LAYER_COLUMN, problemColumns, TOKENS_COLUMN } from '../problem-columns.ts';
import { statusTag, warningTags } from '../result-columns.ts';
import {
  figureColumn,
  filledColumns,
  textColumn,
  unitColumn,
  type Cell,
  type Column,
} from '../table.ts';
import type { Tag } from '../tone.ts';

const whole = (count: number): string => count.toLocaleString('en-US');

const COUNT = figureColumn<{ count?: number }>('Count', ({ count }) => count, whole);
const KERNEL: Column<{ kernel: string }> = {
  ...textColumn('Kernel', ({ kernel }) => kernel),
  sayOnce: true,
};
export const PASS_COLUMN: Column<{ pass: string }> = textColumn('Precision', ({ pass }) => pass);

function flopOf({ problem, count = 1 }: ListedStep): number {
  return flopCount(problem) * count;
}

export function listColumns(steps: ListedStep[]): Column<ListedStep>[] {
  const gflop = figureColumn<ListedStep>('GFLOP', (step) => flopOf(step) / 1e9, formatThreeDigits);
  return filledColumns<ListedStep>([...problemColumns(steps), COUNT, gflop], steps);
}

/** `40 problems, of 131,043,000,000 FLOP in all.` */
export function listSummary(steps: ListedStep[]): string {
  const flop = steps.reduce((sum, step) => sum + BigInt(flopOf(step)), 0n);
  return `${plural(steps.length, 'problem')}, of ${flop.toLocaleString('en-US')} FLOP in all.`;
}

export type LayerRow = RatedResult & { total: Total };

/** A total's layers stand together, in the model's order, or else with the dearest first. */
export function layerRows(totals: Total[], results: RatedResult[]): LayerRow[] {
  return totals.flatMap((total) => {
    const rows = layersOf(total, results).map((result) => ({ ...result, total }));
    const cost = (row: LayerRow): number => layerTimeMs(row) ?? Number.MAX_VALUE;
    return total.tokens === null ? rows.sort((a, b) => cost(b) - cost(a)) : rows;
  });
}

function remarksCell(row: LayerRow): Cell {
  if (isTimed(row)) return { tags: warningTags(row.warnings) };
  return { tags: [statusTag(row)], footnote: row.reason };
}

/** What a layer's problem has that some other layer of its total lacks, such as `TN β=1`. */
function kindColumn(rows: LayerRow[]): Column<LayerRow> {
  const common = new Map<Total, string[]>();
  for (const [total, layers] of Map.groupBy(rows, (row) => row.total)) {
    common.set(total, commonTo(layers.map(({ problem }) => traitLabels(problem))));
  }
  return textColumn('Kind', ({ total, problem }) => {
    const apart = traitLabels(problem).filter((trait) => !common.get(total)?.includes(trait));
    return apart.join(' ') || null;
  });
}

/** The name of a lone pass that mixes precisions is true of no row. */
function passColumns(rows: LayerRow[]): Column<LayerRow>[] {
  const isLone = distinct(rows, ({ total }) => total.pass).length === 1;
  if (isLone && distinct(rows, ({ problem }) => problem.precision).length > 1) return [];
  return [{ ...textColumn<LayerRow>('Precision', ({ total }) => total.pass), sayOnce: true }];
}

export function layerTableColumns(rows: LayerRow[]): Column<LayerRow>[] {
  const named = (what: string, column: Column<LayerRow>): Column<LayerRow> => ({
    ...column,
    header: `${column.header} ${what}`,
  });
  const size = textColumn<LayerRow>('Size', ({ problem: { m, n, k }, label }) => {
    const text = [m, n, k].join('×');
    return label?.includes(text) ? null : text;
  });
  const share = (row: LayerRow): number | null =>
    row.total.timeMs === null ? null : (layerTimeMs(row) ?? 0) / row.total.timeMs;
  const columns: Column<LayerRow>[] = [
    TOKENS_COLUMN,
    ...passColumns(rows),
    KERNEL,
    LAYER_COLUMN,
    size,
    kindColumn(rows),
    named(
      'a call',
      unitColumn('ms', rows, ({ timeMs }) => timeMs),
    ),
    COUNT,
    named('in all', unitColumn('ms', rows, layerTimeMs)),
    figureColumn('Share', share, formatPercent),
    textColumn('Bound by', ({ bound }) => bound),
    figureColumn('Of peak', ({ shareOfRatedPeak }) => shareOfRatedPeak, formatPercent),
    { header: 'Remarks', kind: 'prose', sayOnce: true, cell: remarksCell },
  ];
  return filledColumns(columns, rows);
}

export function totalTags({ missingLayers, layers, abovePeak }: Total): Tag[] {
  const lacking: Tag = {
    text: `lacks ${missingLayers} of ${plural(layers, 'layer')}`,
    tone: 'warn',
  };
  return [...(missingLayers > 0 ? [lacking] : []), ...warningTags(abovePeak ? [ABOVE_PEAK] : [])];
}

/** What was measured of a total that is not whole is only the least that it can be. */
export function totalCell(total: Total, format: (timeMs: number) => string): Cell {
  if (total.measuredMs === 0) return {};
  return { text: `${total.timeMs === null ? '> ' : ''}${format(total.measuredMs)}` };
}

export function totalColumns(totals: Total[]): Column<Total>[] {
  const time = unitFor(
    'ms',
    totals.map(({ measuredMs }) => measuredMs || null),
  );
  const firsts = new Map(
    groupsOf(totals, ({ tokens }) => String(tokens)).map(([first]) => [first.tokens, first]),
  );
  const speed = (total: Total): number | null => {
    const first = firsts.get(total.tokens);
    const isRanked = totals.length > firsts.size && first && isWhole(first) && isWhole(total);
    return isRanked ? first.timeMs / total.timeMs : null;
  };
  const ifWhole = (read: (total: Total) => number) => (total: Total) =>
    total.timeMs === null ? null : read(total) / total.timeMs;
  const columns: Column<Total>[] = [
    TOKENS_COLUMN,
    PASS_COLUMN,
    textColumn('Kernel', ({ kernel }) => kernel),
    {
      header: time.name,
      kind: 'number',
      sortBy: ({ timeMs }) => timeMs,
      cell: (total) => totalCell(total, time.format),
    },
    unitColumn(
      'GFLOP/s',
      totals,
      ifWhole(({ measuredFlop }) => measuredFlop / 1e6),
    ),
    figureColumn('Speed', speed, formatRatio, { hint: 'Against the first row of the same tokens' }),
    { header: 'Remarks', kind: 'prose', cell: (total) => ({ tags: totalTags(total) }) },
  ];
  return filledColumns(columns, totals);
}

export const WORKLOAD_TITLES = { layers: 'By layer', totals: 'Totals' };

/** The answer, for wherever there is no window. None unless the run is a workload's. */
export function workloadSections(results: RatedResult[], totals: Total[] = []): Section[] {
  if (totals.length === 0) return [];
  const rows = layerRows(totals, results);
  return [
    { title: WORKLOAD_TITLES.layers, table: tableOf(layerTableColumns(rows), rows) },
    { title: WORKLOAD_TITLES.totals, table: tableOf(totalColumns(totals), totals) },
  ];
}
