/** Everything that follows from a result's time: throughput, share of peak, warnings, speed-up. */
import { findDatasheet } from '../hardware/datasheets.ts';
import { peaksOf, type Ceiling, type Peaks } from '../hardware/peaks.ts';
import { accumulationGain } from '../hardware/rates.ts';
import { peakPrecisionOf } from '../kernels/built-in.ts';
import { formatPercent } from '../model/format.ts';
import { distinct } from '../model/grouping.ts';
import type { MeasuredCode } from '../model/implementation.ts';
import { DEFAULT_METHOD } from '../model/method.ts';
import {
  byteCount,
  flopCount,
  footprintBytes,
  isRatedInFlops,
  type Problem,
} from '../model/problem.ts';
import type { Result } from '../model/result.ts';
import type { Run } from '../model/run.ts';
import { coverageOf, type Coverage } from './slowness/coverage.ts';
import { baselineFinder, baselineLabel, libraryFinder } from './speedup.ts';
import { costlyThrottling } from './throttle.ts';

/** What follows from a result's time and its run's device. Never stored. */
export interface Metrics {
  gflops: number | null;
  gbs: number | null;
  /** Which ceiling of the roofline is the lower one for this problem; null for an unknown card. */
  bound: 'compute' | 'memory' | null;
  /** Throughput over that ceiling, at the clock that was measured: 1 is the peak. */
  shareOfPeak: number | null;
  /** The same over the card's rated peak, which does not fall when its clock does. */
  shareOfRatedPeak: number | null;
  /** Faster than the device can be, allowing for boost and for data that fits in its cache. */
  abovePeak: boolean;
  /** Short warnings, such as `above peak`, `fits in L2` and `throttled: power cap`. */
  warnings: string[];
  /** The baseline's time over this result's, among the run's results of the same shape. */
  speedup: number | null;
  /**
   * That baseline, such as `cublas fp32`: the library's result in the run's first precision. It
   * ends in `in layout NN` if its layout is another, and in `(above peak)` if it is that.
   */
  speedupBaseline: string | null;
  /** The fastest library's time on the same problem, over this result's. None above peak counts. */
  vsLibrary: number | null;
  /** That library's kernel. */
  library: string | null;
  /** How its blocks and tiles cover the card and C. Absent where its launches are not known. */
  coverage?: Coverage;
}

/** A result as it is shown. */
export type RatedResult = Result & Metrics;

export interface RatedRun extends MeasuredCode {
  run: Run;
  results: RatedResult[];
}

/** The one warning that says a figure cannot be right. */
export const ABOVE_PEAK = 'above peak';
/** An interval is wide when it reaches this many times further than sampling aimed for. */
const WIDE_INTERVAL_FACTOR = 4;
/** Of an H100's 50 MiB, 32 MiB of hot data is read faster than memory allows, and 48 MiB is not. */
const KEPT_SHARE_OF_CACHE = 2 / 3;
/** No card states its cache's bandwidth. It is taken as up to this many times the memory's. */
const CACHE_SPEEDUP = 3;

const UNRATED: Omit<Metrics, 'warnings'> = {
  gflops: null,
  gbs: null,
  bound: null,
  shareOfPeak: null,
  shareOfRatedPeak: null,
  abovePeak: false,
  speedup: null,
  speedupBaseline: null,
  vsLibrary: null,
  library: null,
};

export type Timed<R extends Result = Result> = R & { timeMs: number };

/** Whether a result may enter a ratio. */
export function isTimed<R extends Result>(result: R): result is Timed<R> {
  return result.status === 'ok' && result.timeMs !== null;
}

function billionsPerSecond(count: number, timeMs: number): number {
  return count / timeMs / 1e6;
}

/** Data near the cache's size counts only if it came faster than the memory could have sent it. */
function fitsInCache({ problem, timeMs }: Timed, { cacheBytes, gbs }: Peaks): boolean {
  if (problem.cache !== 'hot' || problem.transfers === true || cacheBytes === null) return false;
  const outrunsMemory = gbs !== null && billionsPerSecond(byteCount(problem), timeMs) > gbs.peak;
  return footprintBytes(problem) <= cacheBytes * (outrunsMemory ? 1 : KEPT_SHARE_OF_CACHE);
}

/** Unless the data is this many times the cache, the cache may have served a good part of it. */
const CACHE_MULTIPLE = 4;

export function dwarfsCache(problem: Problem, cacheBytes: number): boolean {
  return footprintBytes(problem) >= CACHE_MULTIPLE * cacheBytes;
}

function isAbovePeak({ problem, timeMs }: Timed, peaks: Peaks): boolean {
  const exceeds = (count: number, ceiling: Ceiling | null): boolean =>
    ceiling !== null && billionsPerSecond(count, timeMs) > ceiling.limit;
  // Unless the cache is known to be cold, all that it can hold may never have crossed the bus.
  const cachedBytes = problem.cache === 'cold' ? 0 : (peaks.cacheBytes ?? 0);
  // What it holds of a C that is read and written saves the bus twice.
  const cachedOldC = Math.min(cachedBytes, byteCount(problem) - footprintBytes(problem));
  return (
    exceeds(flopCount(problem), peaks.gflops) ||
    exceeds(byteCount(problem) - cachedBytes - cachedOldC, peaks.gbs)
  );
}

/** Places a result under the lower ceiling of the roofline. */
function roofline(result: Timed, peaks: Peaks): Pick<Metrics, 'bound' | 'shareOfPeak'> {
  const { problem, timeMs } = result;
  const share = (count: number, ceiling: Ceiling | null): number | null =>
    ceiling && billionsPerSecond(count, timeMs) / ceiling.peak;
  const ofCompute = share(flopCount(problem), peaks.gflops);
  const ofMemory = share(byteCount(problem), peaks.gbs);
  // The memory's bandwidth is no ceiling for data that stays in the cache.
  const cached = fitsInCache(result, peaks);

  // Neither ceiling describes a time that includes the copies over the host's bus.
  if (problem.transfers === true) return { bound: null, shareOfPeak: null };
  // Additions alone never keep a card busy.
  const computing = isRatedInFlops(problem) ? ofCompute : 0;
  if (computing === null) return { bound: null, shareOfPeak: null };
  if (ofMemory !== null && ofMemory > computing * (cached ? CACHE_SPEEDUP : 1)) {
    return { bound: 'memory', shareOfPeak: cached ? null : ofMemory };
  }
  return computing > 0
    ? { bound: 'compute', shareOfPeak: computing }
    : { bound: null, shareOfPeak: null };
}

/** The datasheet's figure, or for a card without one, the peak at its top clock. */
function ratedGflops(run: Run, precision: Problem['precision']): number | undefined {
  const tflops = findDatasheet(run.environment.device.name)?.tflops[precision];
  return tflops === undefined ? peaksOf(run)(precision, null).gflops?.peak : tflops * 1000;
}

function cacheWarnings(run: Run, result: Timed, peaks: Peaks): string[] {
  if (!fitsInCache(result, peaks)) return [];
  if (run.environment.device.kind !== 'cpu') return ['fits in L2'];
  return isRatedInFlops(result.problem) ? [] : ['fits in cache'];
}

/** Where a GPU's library had no one call for the problem. */
function launchWarnings(run: Run, { config }: Result): string[] {
  const { launches, notFused } = config ?? {};
  if (launches === undefined || run.environment.device.kind === 'cpu') return [];
  const unfused = notFused === undefined ? '' : `: ${String(notFused)} not fused`;
  return [`${String(launches)} launches${unfused}`];
}

function sensorWarnings(run: Run, { sensors }: Result): string[] {
  const warnings: string[] = [];
  const reasons = costlyThrottling(sensors, run.environment.device);
  const others = sensors?.otherProcesses ?? 0;
  if (reasons.length > 0) warnings.push(`throttled: ${reasons.join(', ')}`);
  if (others > 0) {
    warnings.push(`${String(others)} other ${others === 1 ? 'process' : 'processes'} on the card`);
  }
  return warnings;
}

function samplingWarnings(run: Run, { sampling, timeMs, timeLowMs, timeHighMs }: Timed): string[] {
  if (sampling?.stop !== 'time-cap') return [];
  if (timeLowMs === null || timeHighMs === null) return ['too few samples for an interval'];
  const reach = Math.max(timeMs - timeLowMs, timeHighMs - timeMs) / timeMs;
  const aim = (run.method ?? DEFAULT_METHOD).intervalPercent / 100;
  return reach > WIDE_INTERVAL_FACTOR * aim ? [`noisy: ${formatPercent(reach)} interval`] : [];
}

/** Whether its interval is wide, or missing for want of samples. */
export function isNoisy(run: Run, result: Result): boolean {
  return isTimed(result) && samplingWarnings(run, result).length > 0;
}

/** Adds the metrics to each of a run's results. One that is not `ok` gets no figure. */
export function rateResults(run: Run, results: Result[]): RatedResult[] {
  const peaksAt = peaksOf(run);
  const peaksFor = (result: Result): Peaks =>
    peaksAt(peakPrecisionOf(result), result.sensors?.clockMhz ?? null, result.problem.accumulate);
  const timed = results.filter(isTimed);
  const baselineOf = baselineFinder(results, timed);
  const libraryOf = libraryFinder(timed.filter((one) => !isAbovePeak(one, peaksFor(one))));
  const precisions = distinct(results, peakPrecisionOf);
  const ratings = new Map(precisions.map((precision) => [precision, ratedGflops(run, precision)]));
  return results.map((result) => {
    if (!isTimed(result)) return { ...result, ...UNRATED, warnings: [] };
    const { problem, timeMs } = result;
    const peaks = peaksFor(result);
    const abovePeak = isAbovePeak(result, peaks);
    const baseline = baselineOf(result);
    const library = libraryOf(result);
    const doubt = isAbovePeak(baseline, peaksFor(baseline)) ? ' (above peak)' : '';
    const gflops = billionsPerSecond(flopCount(problem), timeMs);
    const coverage = coverageOf(result, run.environment.device.processors);
    const place = roofline(result, peaks);
    const rating = place.bound === 'compute' && ratings.get(peakPrecisionOf(result));
    return {
      ...result,
      gflops,
      gbs: billionsPerSecond(byteCount(problem), timeMs),
      ...place,
      shareOfRatedPeak: rating
        ? gflops / rating / accumulationGain(run.environment.device, problem.accumulate)
        : place.shareOfPeak,
      abovePeak,
      warnings: [
        ...(abovePeak ? [ABOVE_PEAK] : []),
        ...(result.timing === 'stream' ? ['timed on a stream'] : []),
        ...launchWarnings(run, result),
        ...cacheWarnings(run, result, peaks),
        ...sensorWarnings(run, result),
        ...samplingWarnings(run, result),
      ],
      speedup: baseline.timeMs / timeMs,
      speedupBaseline: baselineLabel(baseline, result) + doubt,
      vsLibrary: library ? library.timeMs / timeMs : null,
      library: library?.kernel ?? null,
      ...(coverage && { coverage }),
    };
  });
}
