/** Sets runs against a baseline, like with like, and says what changed. */
import { isTimed, type RatedResult, type RatedRun } from '../analysis/metrics.ts';
import { UserError } from '../model/errors.ts';
import { commonTo, groupsOf } from '../model/grouping.ts';
import { layerKey } from '../model/layer.ts';
import { isFailure } from '../model/result.ts';
import type { Run } from '../model/run.ts';
import type {
  Breakage,
  Comparison,
  KernelPair,
  Pair,
  RunComparison,
  Selection,
} from './comparison.ts';
import { differencesBetween } from './differences.ts';
import { checkFilter, choicesIn, filtered } from './filter.ts';
import { fittedPairs, kernelsIn, pairsBetween } from './kernel-pairs.ts';
import { sharedProblems, type SharedProblem } from './matching.ts';
import { mismatchesBetween } from './mismatches.ts';
import { compareTotals } from './totals.ts';
import { verdictOf } from './verdict.ts';

export const DEFAULT_LEAST_DIFFERENCE_PERCENT = 3;

type Match = [baseline: RatedResult, other: RatedResult];

/**
 * Matches launched results with those of the partner kernel, by default the same one. Repeats of
 * one kernel are matched by their layers, or else in order.
 */
function matchByKernel({ baseline, other }: SharedProblem, chosen?: KernelPair): Match[] {
  const launched = (result: RatedResult): boolean => isTimed(result) || isFailure(result);
  const waiting = Map.groupBy(other.filter(launched), ({ kernel }) => kernel);
  return baseline.filter(launched).flatMap((result): Match[] => {
    if (chosen && result.kernel !== chosen.baseline) return [];
    const rivals = waiting.get(chosen?.other ?? result.kernel) ?? [];
    const ofLayer = rivals.findIndex((rival) => layerKey(rival) === layerKey(result));
    const [partner] = rivals.splice(Math.max(0, ofLayer), 1);
    return partner ? [[result, partner]] : [];
  });
}

/** The fastest result that can be believed; if none is `ok`, a failure, lest it be overlooked. */
function bestOf(results: RatedResult[]): RatedResult | undefined {
  const [fastest] = results
    .filter(isTimed)
    .sort((a, b) => Number(a.abovePeak) - Number(b.abovePeak) || a.timeMs - b.timeMs);
  return fastest ?? results.find(isFailure);
}

function matchResults(
  shared: SharedProblem,
  kernelPairs: KernelPair[],
): { matchedBy: Pair['matchedBy']; matches: Match[] } {
  if (kernelPairs.length > 0) {
    const chosen = kernelPairs.flatMap((pair) => matchByKernel(shared, pair));
    return { matchedBy: 'choice', matches: chosen };
  }
  const matches = matchByKernel(shared);
  if (matches.length > 0) return { matchedBy: 'kernel', matches };
  const theirs = groupsOf(shared.other, layerKey);
  const fastest = groupsOf(shared.baseline, layerKey).flatMap((ours, index): Match[] => {
    const [baseline, other] = [bestOf(ours), bestOf(theirs[index] ?? [])];
    return baseline && other ? [[baseline, other]] : [];
  });
  return { matchedBy: 'fastest', matches: fastest };
}

function geometricMean(values: number[]): number | null {
  if (values.length === 0) return null;
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** A pair with a figure above peak is shown, but enters no mean and no count of verdicts. */
export function isBelievable({ baseline, other }: Pair): boolean {
  return !baseline.abovePeak && !other.abovePeak;
}

export function meanRatio(pairs: Pair[]): number | null {
  return geometricMean(pairs.filter(isBelievable).map(({ ratio }) => ratio));
}

function compareOne(
  first: RatedRun,
  second: RatedRun,
  leastDifferencePercent: number,
  kernelPairs: KernelPair[],
): RunComparison {
  const pairs: Pair[] = [];
  const broken: Breakage[] = [];
  const shared = sharedProblems(first.results, second.results);
  for (const one of shared) {
    const { problem, caveats } = one;
    const { matchedBy, matches } = matchResults(one, kernelPairs);
    for (const [baseline, other] of matches) {
      if (!isTimed(baseline)) continue;
      if (isTimed(other)) {
        const ratio = baseline.timeMs / other.timeMs;
        const verdict = verdictOf(baseline, other, leastDifferencePercent);
        pairs.push({ problem, baseline, other, matchedBy, ratio, verdict, caveats });
      } else {
        broken.push({ problem, baseline, other });
      }
    }
  }
  const unpaired = ({ results }: RatedRun, side: 'baseline' | 'other'): RatedResult[] => {
    const paired = new Set(pairs.map((pair) => pair[side]));
    const counts = ({ kernel }: RatedResult): boolean =>
      kernelPairs.length === 0 || kernelPairs.some((pair) => pair[side] === kernel);
    return results.filter((result) => counts(result) && !paired.has(result));
  };
  return {
    run: second.run,
    kernelPairs: pairsBetween(first, second, kernelPairs),
    pairs,
    broken,
    geometricMean: meanRatio(pairs),
    onlyInBaseline: unpaired(first, 'baseline'),
    onlyInOther: unpaired(second, 'other'),
    mismatches: mismatchesBetween(first.results, second.results, shared),
  };
}

function isPercent(percent: number): boolean {
  return Number.isFinite(percent) && percent >= 0;
}

/** Reads a percentage as it is typed, such as `2.5`, `2,5` or `5 %`; null if it is not one. */
export function parseLeastDifference(typed: string): number | null {
  // 1,000 could be one or a thousand.
  const text = typed
    .trim()
    .replace(/\s*%$/, '')
    .replace(/(?<=^0),|,(?!\d{3}$)/, '.');
  return text !== '' && isPercent(Number(text)) ? Number(text) : null;
}

/** The caveats that hold for every pair, which are said once rather than in each row. */
export function sharedCaveats(pairs: Pair[]): string[] {
  return commonTo(pairs.map(({ caveats }) => caveats));
}

function checkPercent(percent: number, what: string): void {
  if (isPercent(percent)) return;
  throw new UserError(`The ${what} must be a percentage of 0 or more, not ${String(percent)}.`);
}

/** A baseline's result is sent once for each other run, so its bulky parts stay behind. */
export function withoutDetails(result: RatedResult): RatedResult {
  return { ...result, sampling: null, check: null, sensors: null, sustained: null, config: null };
}

/** Compares each later run with the first. With pairs of kernels, a lone run meets itself. */
export function compareRuns(
  reports: RatedRun[],
  leastDifferencePercent = DEFAULT_LEAST_DIFFERENCE_PERCENT,
  askedPairs: KernelPair[] = [],
  filter: Partial<Selection> = {},
): Comparison {
  const lean = reports.map(({ run, results }) => ({ run, results: results.map(withoutDetails) }));
  const [baseline, ...later] = lean;
  if (baseline === undefined || (later.length === 0 && askedPairs.length === 0)) {
    throw new UserError(
      'A comparison needs at least two runs, or one run and a pair of its kernels.',
    );
  }
  const others = later.length > 0 ? later : [baseline];
  checkPercent(leastDifferencePercent, 'least difference');
  const kernelPairs = fittedPairs(baseline, others, askedPairs);
  const choices = choicesIn(lean);
  if (reports.every(({ run }) => run.state !== 'running')) checkFilter(filter, choices);
  const first = filtered(baseline, filter);
  const rest = others.map((other) => filtered(other, filter));
  const areWorkloads = lean.every(({ results }) => results[0]?.label !== undefined);
  return {
    baseline: baseline.run,
    others: rest.map((other) => compareOne(first, other, leastDifferencePercent, kernelPairs)),
    ...(areWorkloads && {
      totals: compareTotals([first, ...rest], kernelPairs, leastDifferencePercent),
    }),
    kernels: { baseline: kernelsIn(baseline), other: [...new Set(others.flatMap(kernelsIn))] },
    kernelPairs,
    choices,
    filter,
    differences: differencesBetween(reports.map(({ run }) => run)),
    leastDifferencePercent,
  };
}

/**
 * The pairs that take more than `percent` longer than the baseline, beyond what noise explains.
 *
 * A result that was `ok` and is now `wrong` or `failed` has no time and so is in no pair. It is in
 * `breakages(comparison)`, and a gate must fail on either list.
 */
export function regressions(comparison: Comparison, percent: number): Pair[] {
  checkPercent(percent, 'regression threshold');
  const slowed = ({ baseline, other }: Pair): boolean =>
    isTimed(baseline) && isTimed(other) && verdictOf(baseline, other, percent) === 'slower';
  return comparison.others.flatMap(({ pairs }) => pairs.filter(slowed));
}

/** The results that were `ok` in the baseline, and are `wrong` or `failed` in a later run. */
export function breakages(comparison: Comparison): Breakage[] {
  return comparison.others.flatMap(({ broken }) => broken);
}

/** The order in which runs are compared unless the user gives one: the oldest is the baseline. */
export function oldestFirst<R extends Pick<Run, 'createdAt'>>(runs: R[]): R[] {
  if (runs.some(({ createdAt }) => createdAt === null)) return runs;
  return runs.toSorted((a, b) => Date.parse(a.createdAt ?? '') - Date.parse(b.createdAt ?? ''));
}
