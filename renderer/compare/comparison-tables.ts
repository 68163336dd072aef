/** What the chart and the tables of a comparison hold. */
import type {
  Breakage,
  Comparison,
  Difference,
  Pair,
  RunComparison,
  Verdict,
} from '../../core/comparison.ts';
import { formatRate, formatRatio, formatTimeMs } from '../../core/format.ts';
import type { RatedResult, Run } from '../../core/run.ts';
import type { Layer } from '../../core/charts/plot.ts';
import { resultKey, sizeCell, warningTags } from '../run/result-columns.ts';
import { distinctName } from '../ui/run-text.ts';
import type { Cell, Column } from '../ui/table.ts';
import type { Tag, Tone } from '../ui/tone.ts';

const VERDICT_TONES: Record<Verdict, Tone> = {
  faster: 'good',
  slower: 'bad',
  same: 'neutral',
  unclear: 'warn',
};

/** The baseline, then the others. */
export function runsOf({ baseline, others }: Comparison): Run[] {
  return [baseline, ...others.map(({ run }) => run)];
}

/** A result can be in several pairs, but is drawn once. */
function distinct(results: RatedResult[]): RatedResult[] {
  return [...new Map(results.map((result) => [resultKey(result), result])).values()];
}

/** Every run's results, with or without a partner. */
export function overlay(comparison: Comparison): Layer[] {
  const layer = (run: Run, results: RatedResult[]): Layer => ({
    name: distinctName(run, runsOf(comparison)),
    results: distinct(results),
  });
  const ofBaseline = comparison.others.flatMap(({ pairs, onlyInBaseline }) =>
    pairs.map(({ baseline }) => baseline).concat(onlyInBaseline),
  );
  return [
    layer(comparison.baseline, ofBaseline),
    ...comparison.others.map(({ run, pairs, onlyInOther }) =>
      layer(run, pairs.map(({ other }) => other).concat(onlyInOther)),
    ),
  ];
}

export function verdictTags({ pairs, broken }: RunComparison): Tag[] {
  const tags = [...Map.groupBy(pairs, ({ verdict }) => verdict)].map(([verdict, { length }]) => ({
    text: `${length} ${verdict}`,
    tone: VERDICT_TONES[verdict],
  }));
  if (broken.length > 0) tags.push({ text: `${broken.length} no longer ok`, tone: 'bad' });
  return tags;
}

/** The caveats that hold for every pair, which are said once rather than in each row. */
export function sharedCaveats(pairs: Pair[]): string[] {
  const candidates = pairs[0]?.caveats ?? [];
  return candidates.filter((caveat) => pairs.every(({ caveats }) => caveats.includes(caveat)));
}

function sideCell({ problem, timeMs, gflops, gbs }: RatedResult): Cell {
  const rate = problem.op === 'gemm' ? `${formatRate(gflops)} GFLOP/s` : `${formatRate(gbs)} GB/s`;
  return { text: formatTimeMs(timeMs), note: rate };
}

function kernelCell({ matchedBy, baseline, other }: Pair): Cell {
  if (matchedBy === 'kernel') return { text: other.kernel, note: 'same kernel' };
  return { text: `${baseline.kernel} → ${other.kernel}`, note: 'fastest of each' };
}

function verdictCell({ verdict, baseline, other, caveats }: Pair, shared: string[]): Cell {
  const ofBaseline = warningTags(baseline.warnings).map((tag) => ({
    ...tag,
    text: `baseline: ${tag.text}`,
  }));
  return {
    tags: [
      { text: verdict, tone: VERDICT_TONES[verdict] },
      ...warningTags(other.warnings),
      ...ofBaseline,
    ],
    note: caveats.filter((caveat) => !shared.includes(caveat)).join(', '),
  };
}

const PROBLEM_COLUMNS: Column<Pair | Breakage>[] = [
  { header: 'Size', cell: ({ problem }) => sizeCell(problem) },
  { header: 'Precision', cell: ({ problem }) => ({ text: problem.precision }) },
];

export const BREAKAGE_COLUMNS: Column<Breakage>[] = [
  ...PROBLEM_COLUMNS,
  { header: 'Kernel', cell: ({ other }) => ({ text: other.kernel }) },
  { header: 'Baseline ms', kind: 'number', cell: ({ baseline }) => sideCell(baseline) },
  {
    header: 'This run',
    kind: 'prose',
    cell: ({ other }) => ({
      tags: [{ text: other.status, tone: 'bad' }],
      note: other.reason ?? '',
    }),
  },
];

export function pairColumns(pairs: Pair[]): Column<Pair>[] {
  const shared = sharedCaveats(pairs);
  return [
    ...PROBLEM_COLUMNS,
    { header: 'Kernel', cell: kernelCell },
    { header: 'Baseline ms', kind: 'number', cell: ({ baseline }) => sideCell(baseline) },
    { header: 'This run ms', kind: 'number', cell: ({ other }) => sideCell(other) },
    {
      header: 'Ratio',
      hint: 'The baseline’s time over this run’s: above 1, this run is faster',
      kind: 'number',
      cell: ({ ratio }) => ({ text: formatRatio(ratio) }),
    },
    { header: 'Verdict', kind: 'prose', cell: (pair) => verdictCell(pair, shared) },
  ];
}

export function differenceColumns(comparison: Comparison): Column<Difference>[] {
  const runs = runsOf(comparison);
  return [
    { header: 'What', cell: ({ what }) => ({ text: what }) },
    ...runs.map((run, index): Column<Difference> => ({
      header: distinctName(run, runs),
      kind: 'prose',
      cell: ({ values }) => ({ text: values[index] ?? 'unknown' }),
    })),
  ];
}
